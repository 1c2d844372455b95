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
import { colourAt, engineNamed, engines, exported, run } from "../data/run.js";
import { chosenFrom } from "../ui/address.js";
import { menu, toolbar } from "../ui/controls.js";
import { html, remark } from "../ui/dom.js";
import { figure } from "../ui/figure.js";
import { engineName, table } from "../ui/table.js";
import { doubts, setUp } from "./set-up.js";

/** @import {Evaluation} from "../data/types.js" */

const source = exported.latest_breakeven;
const evaluations = source?.breakeven ?? [];
const about = { run: source?.run ?? run.id };

const expressions = groups(evaluations, (one) => one.expression).map(([text, group], index) => ({
  key: String(index),
  label: plural(group[0].nodes, "node"),
  text,
  group,
}));

const evaluators = [...new Set(evaluations.map((one) => one.evaluator))];

/**
 * An evaluator that runs on one of the run's engines keeps that engine's colour.
 * @param {Evaluation} evaluation
 */
const identity = ({ evaluator, engine }) => ({
  label: engine && engine !== evaluator ? `${evaluator} (${engine})` : evaluator,
  colour: engineNamed(engine)?.colour ?? colourAt(engines.length + evaluators.indexOf(evaluator)),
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
  const series = group.map((one) => ({
    ...identity(one),
    points: one.points.map(({ rows, total_ns }) => ({ x: rows, y: total_ns })),
  }));
  const data = group.flatMap(({ evaluator, engine, points }) =>
    points.map((point) => ({ evaluator, engine, ...point })),
  );
  const decades = data.map(({ rows }) => 10 ** Math.floor(Math.log10(rows)));
  return figure({
    name: "breakeven",
    title: `Total time for an expression of ${label}`,
    caption:
      "Preparation and evaluation together, on logarithmic axes. Two evaluators break even where their lines cross. A line stops early where its next point would have taken too long.",
    about: { ...about, nodes: group[0].nodes },
    data,
    draw: logarithmic(series, "Rows", decades, tickDuration),
  });
}

/** @param {Evaluation[]} group */
function breakEvenTable(group) {
  /** @type {import("../ui/table.js").Column<Evaluation>[]} */
  const columns = [
    { title: "Evaluator", cell: (one) => engineName(identity(one)) },
    { title: "Overtakes", cell: (one) => one.against ?? MISSING },
    {
      title: "Observed at",
      kind: "number",
      cell: (one) => one.observed_gap ?? orMissing(one.observed_rows, count),
    },
    {
      title: "Predicted at",
      kind: "number",
      cell: (one) => one.predicted_gap ?? orMissing(one.predicted_rows, count),
    },
    {
      title: "Preparation",
      kind: "number",
      cell: (one) => (one.adapts ? "varies" : duration(one.prepare_ns)),
    },
    {
      title: "Rows a second",
      kind: "number",
      cell: (one) => (one.adapts ? "varies" : count(one.rows_per_second)),
    },
    {
      title: "Steps a row",
      kind: "number",
      cell: (one) => orMissing(one.steps_per_row, tickCount),
    },
  ];
  return table("Break-even", columns, group);
}

function throughput() {
  const steady = evaluations.filter((one) => !one.adapts);
  const series = groups(steady, (one) => one.evaluator).map(([, group]) => ({
    ...identity(group[0]),
    points: group.map((one) => ({ x: one.nodes, y: one.rows_per_second })),
  }));
  const sizes = evaluations.map((one) => one.nodes);
  return figure({
    name: "throughput",
    title: "Rows a second, by the size of the expression",
    caption: "Preparation apart, on logarithmic axes. Higher is better.",
    notes:
      steady.length < evaluations.length
        ? ["Not shown: auto, whose speed depends on the rows."]
        : [],
    about,
    data: steady.map(({ evaluator, engine, nodes, rows_per_second }) => ({
      evaluator,
      engine,
      nodes,
      rows_per_second,
    })),
    draw: logarithmic(series, "Nodes", sizes, tickCount),
  });
}

function nothingMeasured() {
  if (run.kind === "breakeven")
    return [
      html("p", { class: "lede" }, "This run ended before it had measured anything."),
      doubts(),
      setUp(),
    ];
  return [
    html(
      "p",
      { class: "lede" },
      "This run's database holds no such measurement. These commands, with the same --db if you gave one, make it and add its curves to this report:",
    ),
    html("pre", {}, `vmduel breakeven\nvmduel report ${run.id}`),
  ];
}

export function breakevenView() {
  const title = html("h1", {}, "When compiling pays");
  if (!source || expressions.length === 0) return [title, nothingMeasured()];
  const expression = chosenFrom("expression", expressions);
  const isThisRun = source.run === run.id;
  return [
    title,
    html(
      "p",
      { class: "lede" },
      `Ways to evaluate one expression over many rows, from run ${source.run} of ${date(source.started)}, on ${source.processor}.`,
      !source.complete && " That run is incomplete.",
    ),
    isThisRun && doubts(),
    expressions.length > 1 && toolbar(menu("Expression", "expression", expressions, expression)),
    curves(expression),
    breakEvenTable(expression.group),
    remark(
      "Break-even is in rows. It is predicted as the extra time to prepare, over the time saved on each row. “Not seen” means that the lines did not cross within the rows measured.",
      expression.group.some((one) => one.adapts) &&
        " How auto prepares and runs depends on the number of rows.",
    ),
    html("details", {}, html("summary", {}, "The expression"), html("pre", {}, expression.text)),
    expressions.length > 1 && throughput(),
    isThisRun && setUp(),
  ];
}
