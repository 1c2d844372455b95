// Two runs of the history side by side, as `vmduel compare` judges them.

import { groups } from "d3";
import { barPanels, ratioBar, RELATIVE } from "../charts/ratios.js";
import { list, MISSING } from "../data/format.js";
import { colourAt, engines } from "../data/run.js";
import { html } from "../ui/dom.js";
import { figure } from "../ui/figure.js";
import { table } from "../ui/table.js";

/** @import {Comparison, ComparedKey, IsaEdit, IsaLine, SetUpChange, Texts} from "../data/history-types.js" */
/** @import {Engine} from "../data/run.js" */
/** @import {Ratio} from "../data/types.js" */
/** @import {Column} from "../ui/table.js" */
/** @typedef {{key: ComparedKey, label: string}} Compared */

/** @type {(label: string, sentences: string[]) => Node} */
const sentenceList = (label, sentences) =>
  html(
    "ul",
    { class: "sentences", "aria-label": label },
    sentences.map((sentence) => html("li", {}, sentence)),
  );

/**
 * The comparison's engines by name, without those that the reader has hidden. One that the
 * report's own run lacks takes a spare colour.
 * @type {(comparison: Comparison, shown: Engine[]) => Map<string, {label: string, colour: string}>}
 */
function enginesOf({ means }, shown) {
  const drawn = new Map();
  for (const [index, { engine: name }] of means.entries()) {
    const own = engines.find((engine) => engine.name === name);
    if (!own || shown.includes(own))
      drawn.set(name, own ?? { label: name, colour: colourAt(engines.length + index) });
  }
  return drawn;
}

/** @type {(comparison: Comparison, metric: Compared, shown: Engine[]) => Node | false} */
function changeFigure(comparison, { key, label }, shown) {
  const { before, after, cells, means } = comparison;
  if (!cells.some((cell) => cell[key].ratio)) return false;
  const drawn = enginesOf(comparison, shown);
  /** @type {(name: string, ratio: Ratio | string | null) => ReturnType<typeof ratioBar>[]} */
  const bar = (name, ratio) => {
    const engine = drawn.get(name);
    return engine ? [ratioBar(engine, ratio ?? "not compared")] : [];
  };
  const byCase = groups(cells, (cell) => `${cell.workload}/${cell.case}`);
  const panels = byCase.map(([title, some]) => ({
    title,
    bars: some.flatMap((cell) => bar(cell.engine, cell[key].ratio ?? cell[key].gap)),
  }));
  if (panels.length > 1)
    panels.unshift({
      title: "Geometric mean",
      bars: means.flatMap((mean) => bar(mean.engine, mean[key])),
    });
  const noise =
    key === "time" && cells.some((cell) => cell.time.ratio?.low != null)
      ? " Where the 95% interval, widened by the noise floor, spans it, there is no clear difference."
      : "";
  return figure({
    name: "change",
    title: `${label} in run ${after}, relative to run ${before}`,
    caption: `Left of the line is better.${noise}`,
    subjects: byCase.map(([name, [{ workload }]]) => ({ workload, label: name })),
    about: { run: after, baseline_run: before, metric: key },
    ...barPanels(
      panels.filter(({ bars }) => bars.length > 0),
      { ...RELATIVE, diverging: true },
    ),
  });
}

/** @type {(comparison: Comparison, kind: "code" | "prose") => Column<Texts>[]} */
const sideColumns = ({ before, after }, kind) => [
  { title: `Run ${before}`, kind, cell: (texts) => texts.before ?? MISSING },
  { title: `Run ${after}`, kind, cell: (texts) => texts.after ?? MISSING },
];

/** @type {(comparison: Comparison, edit: IsaEdit) => Node[]} */
function isaEdit(comparison, { engines: names, lines }) {
  if (lines.length === 0) return [];
  const title = `The edit to the ISA of ${list(names)}`;
  /** @type {Column<IsaLine>[]} */
  const columns = [
    { title: "Name", kind: "code", cell: ({ name }) => name },
    { title: "Change", cell: ({ sort, change }) => `${sort} ${change}` },
    ...sideColumns(comparison, "code"),
  ];
  return [html("h3", {}, title), table(title, columns, lines)];
}

/** @param {Comparison} comparison */
function setUpChanges(comparison) {
  const title = "Changes in the set-up";
  if (comparison.setup.length === 0) return [html("p", {}, "Their set-ups are the same.")];
  /** @type {Column<SetUpChange>[]} */
  const columns = [
    { title: "What", kind: "prose", cell: ({ what }) => what },
    ...sideColumns(comparison, "prose"),
  ];
  return [html("h3", {}, title), table(title, columns, comparison.setup)];
}

/** @type {(comparison: Comparison, metric: Compared, shown: Engine[]) => (Node | false)[]} */
export const twoRuns = (comparison, metric, shown) => [
  sentenceList("What moved", comparison.findings),
  comparison.gaps.length > 0 &&
    html(
      "div",
      { class: "doubts" },
      html("h2", {}, "Not compared"),
      sentenceList("Not compared", comparison.gaps),
    ),
  changeFigure(comparison, metric, shown),
  ...comparison.isas.flatMap((edit) => isaEdit(comparison, edit)),
  ...setUpChanges(comparison),
];
