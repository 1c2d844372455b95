// The runs of the database up to this one: any two compared, a metric over time, and their notes.

import { range } from "d3";
import { grid } from "../charts/layout.js";
import { lineChart } from "../charts/lines.js";
import { widest } from "../charts/text.js";
import { date, MISSING, plural, tickCount, tickDuration } from "../data/format.js";
import { METRICS } from "../data/metrics.js";
import { cases, cellKey, exported, isTimed, run, unpack } from "../data/run.js";
import { chosenFrom } from "../ui/address.js";
import { menu, segments, toolbar } from "../ui/controls.js";
import { html, remark, section } from "../ui/dom.js";
import { figure } from "../ui/figure.js";
import { engineChips, selection } from "../ui/selection.js";
import { table } from "../ui/table.js";
import { twoRuns } from "./two-runs.js";

/** @import {Comparison, ComparedKey, FigureKey} from "../data/history-types.js" */
/** @import {Case, Engine} from "../data/run.js" */

const runs = exported.history.map((past) => ({
  ...past,
  key: String(past.id),
  label: `Run ${past.id}${past.note ? `: ${past.note}` : ""}`,
  byCell: new Map(past.cells.map((cell) => [cellKey(cell, cell.engine), cell])),
}));
/** @typedef {(typeof runs)[number]} Past */

/** @type {{key: ComparedKey, label: string, field: FigureKey}[]} */
const TRACKED = [
  { key: "time", label: METRICS.time.label, field: "time_ns" },
  { key: "steps", label: METRICS.steps.label, field: "steps" },
  { key: "code_bytes", label: METRICS.code_bytes.label, field: "code_bytes" },
];
/** @typedef {(typeof TRACKED)[number]} Tracked */

/** @type {(metric: Tracked, shown: Engine[]) => Promise<Node>} */
async function comparisonSection(metric, shown) {
  const laters = runs.filter((past) => past.comparisons).reverse();
  const later = chosenFrom("later", laters);
  const earliers = runs.filter(({ id }) => id < later.id).reverse();
  const earlier = chosenFrom("against", earliers);
  /** @type {Comparison[]} */
  const comparisons = await unpack(later.comparisons ?? "");
  const lacksPairs = exported.trend.older_runs > 0 || laters.length < runs.length - 1;
  return section(
    "Two runs compared",
    toolbar(
      menu("Earlier run", "against", earliers, earlier),
      menu("Later run", "later", laters, later),
    ),
    lacksPairs &&
      remark(
        "This report holds only the latest runs. For any other pair, use ",
        html("code", {}, "vmduel compare"),
        ", or write the report of the later one.",
      ),
    twoRuns(comparisons[runs.indexOf(earlier)], metric, shown),
  );
}

/** @type {(metric: Tracked, shown: Engine[]) => Node} */
function trend(metric, shown) {
  /** @type {(past: Past, subject: Case, engine: Engine) => number | null | undefined} */
  const figureOf = (past, subject, engine) =>
    past.byCell.get(cellKey(subject, engine.name))?.[metric.field];
  const plotted = runs.filter((past) =>
    cases.some((subject) => shown.some((engine) => figureOf(past, subject, engine))),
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
        const y = figureOf(past, subject, engine);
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
    caption: `By the run's number. Only figures that can be compared with run ${run.id}'s are plotted.`,
    notes: exported.trend.left_out[metric.key],
    subjects: cases,
    about: { metric: metric.key },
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

/** @param {Past} past */
function stateOf({ complete, failed }) {
  const faults = [!complete && "incomplete", failed > 0 && `${plural(failed, "cell")} failed`];
  const text = faults.filter(Boolean).join(", ");
  return text ? html("span", { class: "failed" }, text) : "complete";
}

function runTable() {
  /** @type {import("../ui/table.js").Column<Past>[]} */
  const columns = [
    { title: "Run", cell: ({ id }) => String(id) },
    { title: "State", cell: stateOf },
    { title: "Note", kind: "prose", cell: ({ note }) => note || MISSING },
    { title: "Started", cell: ({ started }) => date(started) },
    { title: "Command", kind: "prose", cell: ({ command }) => html("code", {}, command) },
  ];
  const older = exported.trend.older_runs;
  return [
    table("Runs", columns, runs.toReversed()),
    older > 0 && remark(`The database also has ${plural(older, "older run")}.`),
  ];
}

export async function historyView() {
  const title = html("h1", {}, "History");
  if (runs.length < 2)
    return [
      title,
      html(
        "p",
        { class: "lede" },
        "This is the first run in its database. Later reports set each run beside those before it.",
      ),
      ...runTable(),
    ];
  const current = selection();
  const tracked = TRACKED.filter(({ key }) => isTimed || key !== "time");
  const metric = chosenFrom("tracked", tracked);
  return [
    title,
    toolbar(segments("Metric", "tracked", tracked, metric), engineChips(current)),
    await comparisonSection(metric, current.shown),
    section("The trend", trend(metric, current.shown)),
    section("Runs and their notes", runTable()),
  ];
}
