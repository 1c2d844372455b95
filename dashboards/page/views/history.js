// Earlier runs in the same database: their notes, one of them against this, and a metric over time.

import { range } from "d3";
import { grid } from "../charts/layout.js";
import { lineChart } from "../charts/lines.js";
import { barPanels, ratioBar, RELATIVE } from "../charts/ratios.js";
import { widest } from "../charts/text.js";
import { date, MISSING, tickCount, tickDuration } from "../data/format.js";
import { METRICS, valueOf } from "../data/metrics.js";
import { cases, cellKey, exported, run } from "../data/run.js";
import { chosenFrom } from "../ui/address.js";
import { menu, segments, toolbar } from "../ui/controls.js";
import { html, remark, section } from "../ui/dom.js";
import { figure } from "../ui/figure.js";
import { engineChips, selection } from "../ui/selection.js";
import { table } from "../ui/table.js";

/** @import {Case, Engine} from "../data/run.js" */
/** @import {PastCell, PastRun, Ratio} from "../data/types.js" */

const runs = exported.history.map((past) => ({
  ...past,
  key: String(past.id),
  label: `Run ${past.id}${past.note ? `: ${past.note}` : ""}`,
  byCell: new Map(past.cells.map((cell) => [cellKey(cell, cell.engine), cell])),
}));
/** @typedef {(typeof runs)[number]} Past */

/** @type {(import("../data/metrics.js").Metric & {field: "time_ns" | "steps" | "code_bytes"})[]} */
const TRACKED = [
  { ...METRICS.time, field: "time_ns" },
  { ...METRICS.steps, field: "steps" },
  { ...METRICS.code_bytes, field: "code_bytes" },
];
/** @typedef {(typeof TRACKED)[number]} Tracked */

/**
 * A past cell, unless another processor or input makes its figure incomparable.
 * @type {(past: Past, metric: Tracked, subject: Case, engine: Engine) => PastCell | undefined}
 */
function comparable(past, metric, subject, engine) {
  const cell = past.byCell.get(cellKey(subject, engine.name));
  return cell?.change || past.id === run.id || metric.key === "code_bytes" ? cell : undefined;
}

/** @type {(past: Past, metric: Tracked, subject: Case, engine: Engine) => Ratio | null} */
function change(past, metric, subject, engine) {
  const cell = comparable(past, metric, subject, engine);
  if (metric.key === "time") return cell?.change ?? null;
  const [before, after] = [cell?.[metric.field], valueOf(metric, subject, engine)];
  return before && after ? { value: after / before } : null;
}

/** @type {(past: Past, metric: Tracked, shown: Engine[]) => Node} */
function changeFigure(past, metric, shown) {
  const panels = cases.map((subject) => ({
    title: subject.label,
    bars: shown.map((engine) => ratioBar(engine, change(past, metric, subject, engine))),
  }));
  const shared = panels.filter(({ bars }) => bars.some(({ value }) => value !== null));
  if (shared.length === 0)
    return remark("The two runs share no cell with the same input and processor.");
  const noise =
    metric.key === "time" ? " Where the 95% interval spans it, there is no clear difference." : "";
  return figure({
    name: "change",
    title: `${metric.label} in run ${run.id}, relative to run ${past.id}`,
    caption: `Left of the line is better.${noise}`,
    ...barPanels(shared, { ...RELATIVE, diverging: true }),
  });
}

/** @param {Past} past */
function setUpChanges({ id, changes }) {
  if (changes.length === 0) return remark("Their set-ups are the same.");
  /** @type {import("../ui/table.js").Column<PastRun["changes"][number]>[]} */
  const columns = [
    { title: "What changed", cell: ({ what }) => what },
    { title: `Run ${id}`, kind: "prose", cell: ({ before }) => before ?? MISSING },
    { title: `Run ${run.id}`, kind: "prose", cell: ({ after }) => after ?? MISSING },
  ];
  return table("Changes in the set-up", columns, changes);
}

/** @type {(metric: Tracked, shown: Engine[]) => Node} */
function trend(metric, shown) {
  const plotted = runs.filter((past) =>
    cases.some((subject) => shown.some((engine) => comparable(past, metric, subject, engine))),
  );
  const stride = Math.ceil(plotted.length / 6);
  const axis = {
    format: (/** @type {number} */ x) => String(plotted[x].id),
    ticks: range(plotted.length - 1, -1, -stride),
    domain: [0, plotted.length - 1],
  };
  const panels = cases.map((subject) => ({
    subject,
    series: shown.map((engine) => ({
      ...engine,
      points: plotted.flatMap((past, x) => {
        const y = comparable(past, metric, subject, engine)?.[metric.field];
        return y ? { x, y } : [];
      }),
    })),
  }));
  /** @param {(typeof panels)[number]} panel */
  const drawn = ({ subject, series }) => ({
    title: subject.label,
    draw: (/** @type {number} */ width) =>
      lineChart(series, width, {
        x: axis,
        y: { format: metric.key === "time" ? tickDuration : tickCount },
        height: 160,
      }),
  });
  const measured = panels.filter(({ series }) => series.some(({ points }) => points.length > 0));
  return figure({
    name: "trend",
    title: `${metric.label} from run to run`,
    caption: `By the run's number.${metric.key === "code_bytes" ? "" : " Runs with another input or processor are left out."}`,
    data: panels.flatMap(({ subject, series }) =>
      series.flatMap(({ name, points }) =>
        points.map(({ x, y }) => ({
          run: plotted[x].id,
          started: plotted[x].started,
          workload: subject.workload,
          case: subject.case,
          engine: name,
          [metric.field]: y,
        })),
      ),
    ),
    draw: (width) =>
      grid(width, 240 + widest(shown.map(({ label }) => label)), measured.map(drawn)),
  });
}

function runTable() {
  /** @type {import("../ui/table.js").Column<Past>[]} */
  const columns = [
    {
      title: "Run",
      cell: ({ id, complete }) => [
        `${id} `,
        !complete && html("span", { class: "failed" }, "incomplete"),
      ],
    },
    { title: "Started", cell: ({ started }) => date(started) },
    { title: "Note", kind: "prose", cell: ({ note }) => note || MISSING },
    { title: "Command", kind: "prose", cell: ({ command }) => html("code", {}, command) },
  ];
  return table("Runs", columns, runs.toReversed());
}

export function historyView() {
  const title = html("h1", {}, "History");
  const earlier = runs.filter(({ id }) => id !== run.id).reverse();
  if (earlier.length === 0)
    return [
      title,
      html(
        "p",
        { class: "lede" },
        "This is the first run in its database. Later reports set each run beside those before it.",
      ),
      runTable(),
    ];
  const current = selection();
  const metric = chosenFrom("tracked", TRACKED);
  const past = chosenFrom("against", earlier);
  return [
    title,
    toolbar(segments("Metric", "tracked", TRACKED, metric), engineChips(current)),
    trend(metric, current.shown),
    section(
      "Two runs compared",
      toolbar(menu(`Run ${run.id} against`, "against", earlier, past)),
      changeFigure(past, metric, current.shown),
      setUpChanges(past),
    ),
    section("Runs and their notes", runTable()),
  ];
}
