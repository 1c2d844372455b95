// Draws the view that the address names, and again whenever the address changes.

import { date } from "./data/format.js";
import { cases, exported, run } from "./data/run.js";
import { addressWith, choose, chosen, chosenFrom, markDrawn } from "./ui/address.js";
import { html, place, refit } from "./ui/dom.js";
import { arrive, leave } from "./ui/visits.js";
import { breakevenView } from "./views/breakeven.js";
import { comparisonView } from "./views/comparison.js";
import { historyView } from "./views/history.js";
import { machines, machinesView } from "./views/machines.js";
import { summaryView } from "./views/summary.js";
import { whyView } from "./views/why.js";
import { workloadsView } from "./views/workloads.js";

const isBench = run.kind === "bench";
const hasCases = isBench && cases.length > 0 && run.engines.length > 0;

const VIEWS = [
  { key: "summary", label: "Summary", build: summaryView, exists: isBench },
  { key: "comparison", label: "Comparison", build: comparisonView, exists: hasCases },
  { key: "why", label: "Why", build: whyView, exists: hasCases },
  { key: "workloads", label: "Workloads", build: workloadsView, exists: hasCases },
  { key: "machines", label: "Instruction sets", build: machinesView, exists: machines.length > 0 },
  { key: "breakeven", label: "Break-even", build: breakevenView, exists: true },
  {
    key: "history",
    label: "History",
    build: historyView,
    exists: hasCases && exported.history.length > 0,
  },
].filter((view) => view.exists);

const masthead = /** @type {HTMLElement} */ (document.getElementById("masthead"));
const main = /** @type {HTMLElement} */ (document.getElementById("view"));
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function themeButton() {
  const theme =
    ["dark", "light"].find((name) => name === chosen("theme")) ??
    (prefersDark.matches ? "dark" : "light");
  const other = theme === "dark" ? "light" : "dark";
  document.documentElement.dataset.theme = theme;
  return html(
    "button",
    { id: "theme", click: () => choose({ theme: other }) },
    other === "dark" ? "Dark" : "Light",
  );
}

/** @param {(typeof VIEWS)[number]} current */
function heading(current) {
  const links = VIEWS.map(({ key, label }) =>
    html(
      "a",
      {
        id: `view-${key}`,
        href: addressWith({ view: key }),
        "aria-current": key === current.key && "page",
      },
      label,
    ),
  );
  return [
    html(
      "div",
      { class: "brand" },
      html("strong", {}, "vmduel"),
      `run ${run.id}, ${date(run.started)}`,
    ),
    html("nav", { "aria-label": "Views" }, links),
    themeButton(),
  ];
}

let drawings = 0;
let drawn = { view: "", width: 0 };

async function draw() {
  const drawing = ++drawings;
  const view = chosenFrom("view", VIEWS);

  const content = await view.build();
  if (drawing !== drawings) return;

  const focused = document.activeElement?.id;
  const left = leave(main);
  place(masthead, heading(view));
  place(main, content);
  arrive(main, view.key === drawn.view ? left : undefined);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  document.title = `${view.label} · vmduel run ${run.id}`;
  drawn = { view: view.key, width: main.clientWidth };
  markDrawn();
}

addEventListener("hashchange", draw);
addEventListener("resize", () => {
  if (main.clientWidth === drawn.width) return;
  drawn.width = main.clientWidth;
  refit(main);
});
prefersDark.addEventListener("change", draw);
draw();
