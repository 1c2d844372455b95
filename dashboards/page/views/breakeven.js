// When preparing pays: evaluators of one expression over a growing number of rows.

import { groups } from "d3";
import { lineChart } from "../charts/lines.js";
import {
  count,
  date,
  duration,
  MISSING,
  orMissing,
  plural,
  tickCount,
  tickDuration,
} from "../data/format.js";
import { colourAt, engines, exported, run } from "../data/run.js";
import { chosenFrom } from "../ui/address.js";
import { menu, toolbar } from "../ui/controls.js";
import { html, remark } from "../ui/dom.js";
import { figure } from "../ui/figure.js";
import { engineName, table } from "../ui/table.js";
import { doubts, setUp } from "./set-up.js";

/** @import {Evaluation} from "../data/types.js" */

const evaluations = exported.latest_breakeven?.breakeven ?? [];

const expressions = groups(evaluations, (one) => one.expression).map(([text, group], index) => ({
  key: String(index),
  label: plural(group[0].nodes, "node"),
  text,
  group,
}));

const evaluators = [...new Set(evaluations.map((one) => one.evaluator))];
const strangers = evaluators.filter((name) => !engines.some((engine) => engine.name === name));

/**
 * An evaluator that is also one of the run's engines keeps that engine's colour.
 * @param {string} label
 */
const identity = (label) => ({
  label,
  colour:
    engines.find(({ name }) => name === label)?.colour ??
    colourAt(engines.length + strangers.indexOf(label)),
});

/**
 * @param {import("../charts/lines.js").Series[]} series
 * @param {string} label of the x axis
 * @param {number[]} marks its ticks, of which a narrow chart skips some
 * @param {(value: number) => string} format of the y axis
 */
const logarithmic = (series, label, marks, format) => (/** @type {number} */ width) => {
  const all = [...new Set(marks)].sort((a, b) => a - b);
  const ticks = all.filter((_, index) => index % Math.ceil(all.length / (width / 80)) === 0);
  const x = { label, ticks, format: tickCount };
  return lineChart(series, width, { x, y: { format }, height: 360, logarithmic: true });
};

/** @param {(typeof expressions)[number]} expression */
function curves({ label, group }) {
  const series = group.map(({ evaluator, points }) => ({
    ...identity(evaluator),
    points: points.map(({ rows, total_ns }) => ({ x: rows, y: total_ns })),
  }));
  const data = group.flatMap(({ evaluator, points }) =>
    points.map((point) => ({ evaluator, ...point })),
  );
  const decades = data.map(({ rows }) => 10 ** Math.floor(Math.log10(rows)));
  return figure({
    name: "breakeven",
    title: `Total time for an expression of ${label}`,
    caption:
      "Preparation and evaluation together, on logarithmic axes. Two evaluators break even where their lines cross.",
    data,
    draw: logarithmic(series, "Rows", decades, tickDuration),
  });
}

/** @param {Evaluation[]} group */
function breakEvenTable(group) {
  /** @type {(one: Evaluation, rows: number | null) => string} */
  const point = ({ against, predicted_rows }, rows) =>
    against === null
      ? MISSING
      : rows !== null
        ? count(rows)
        : predicted_rows
          ? "not seen"
          : "never";
  /** @type {import("../ui/table.js").Column<Evaluation>[]} */
  const columns = [
    { title: "Evaluator", cell: (one) => engineName(identity(one.evaluator)) },
    { title: "Preparation", kind: "number", cell: (one) => duration(one.prepare_ns) },
    { title: "Rows a second", kind: "number", cell: (one) => count(one.rows_per_second) },
    {
      title: "Steps a row",
      kind: "number",
      cell: (one) => orMissing(one.steps_per_row, tickCount),
    },
    { title: "Overtakes", cell: (one) => one.against ?? MISSING },
    {
      title: "Predicted break-even",
      kind: "number",
      cell: (one) => point(one, one.predicted_rows),
    },
    { title: "Observed break-even", kind: "number", cell: (one) => point(one, one.observed_rows) },
  ];
  return table("Break-even", columns, group);
}

function throughput() {
  const series = groups(evaluations, (one) => one.evaluator).map(([name, group]) => ({
    ...identity(name),
    points: group.map((one) => ({ x: one.nodes, y: one.rows_per_second })),
  }));
  const sizes = evaluations.map((one) => one.nodes);
  return figure({
    name: "throughput",
    title: "Rows a second, by the size of the expression",
    caption: "Preparation apart, on logarithmic axes. Higher is better.",
    data: evaluations.map(({ evaluator, nodes, rows_per_second }) => ({
      evaluator,
      nodes,
      rows_per_second,
    })),
    draw: logarithmic(series, "Nodes", sizes, tickCount),
  });
}

export function breakevenView() {
  const title = html("h1", {}, "When compiling pays");
  const source = exported.latest_breakeven;
  if (!source || expressions.length === 0)
    return [
      title,
      html(
        "p",
        { class: "lede" },
        "Nothing has been measured yet. Run this, then write the report again:",
      ),
      html("pre", {}, "vmduel breakeven"),
    ];
  const expression = chosenFrom("expression", expressions);
  const isThisRun = source.run === run.id;
  return [
    title,
    html(
      "p",
      { class: "lede" },
      `Ways to evaluate one expression over many rows, from run ${source.run} of ${date(source.started)}, on ${source.processor}.`,
    ),
    isThisRun && doubts(),
    expressions.length > 1 && toolbar(menu("Expression", "expression", expressions, expression)),
    curves(expression),
    breakEvenTable(expression.group),
    remark(
      "Break-even is in rows. It is predicted as the extra time to prepare, over the time saved on each row.",
    ),
    html("details", {}, html("summary", {}, "The expression"), html("pre", {}, expression.text)),
    expressions.length > 1 && throughput(),
    isThisRun && setUp(),
  ];
}
