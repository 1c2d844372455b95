// Turns results into bars, and groups of bars into a figure of small multiples.

import { times } from "../data/format.js";
import { divided, METRICS, ratioOf, valueOf, whyMissing } from "../data/metrics.js";
import { cases, meanOf, resultOf } from "../data/run.js";
import { barChart, columnsOf, domainOf } from "./bars.js";
import { grid, legend, stack } from "./layout.js";

/** @import {Metric} from "../data/metrics.js" */
/** @import {Case, Engine} from "../data/run.js" */
/** @import {Bar} from "./bars.js" */

const LEAST_BAR_ROOM = 140;

/**
 * @param {{label: string, colour: string}} engine
 * @param {import("../data/types.js").Ratio | null} ratio
 * @param {string} missing what to say if there is none
 * @returns {Bar}
 */
export const ratioBar = ({ label, colour }, ratio, missing = "n/a") => ({
  label,
  colour,
  value: ratio?.value ?? null,
  low: ratio?.low,
  high: ratio?.high,
  text: ratio ? times(ratio.value) : missing,
});

/** @type {(metric: Metric, subject: Case, engine: Engine, baseline: Engine) => Bar} */
export const relativeBar = (metric, subject, engine, baseline) =>
  ratioBar(engine, ratioOf(metric, subject, engine, baseline), whyMissing(metric, subject, engine));

/** @type {(metric: Metric, subject: Case, engine: Engine) => Bar} */
export function absoluteBar(metric, subject, engine) {
  const value = valueOf(metric, subject, engine);
  const { label, colour } = engine;
  if (value === null) return { label, colour, value, text: whyMissing(metric, subject, engine) };
  const { time, steps } = resultOf(subject, engine) ?? {};
  const divisor = metric === METRICS.time ? 1 : metric === METRICS.time_per_step && steps;
  const interval = time && divisor ? divided(time, divisor) : {};
  return { ...interval, label, colour, value, text: metric.format(value) };
}

const workloadCount = new Set(cases.map((subject) => subject.workload)).size;

/**
 * A mean that leaves workloads out says how many it has.
 * @type {(metric: Metric, engine: Engine, baseline: Engine) => Bar}
 */
export function meanBar(metric, engine, baseline) {
  const mean = meanOf(metric.key, engine, baseline);
  const bar = ratioBar(engine, mean);
  if (mean && mean.workloads < workloadCount)
    bar.text += ` (${mean.workloads} of ${workloadCount})`;
  return bar;
}

/** Ratios on one scale, with a line at 1. */
export const RELATIVE = { reference: 1, shared: true };

/**
 * @param {{title: string, subtitle?: string, bars: Bar[]}[]} panels
 * @param {import("./bars.js").BarStyle & {shared?: boolean, keys?: import("./layout.js").Key[]}} options
 *   `shared` gives all panels one scale
 * @returns {Pick<import("../ui/figure.js").Figure, "draw" | "data">}
 */
export function barPanels(panels, { shared = false, keys = [], ...style }) {
  const all = panels.flatMap((panel) => panel.bars);
  const columns = columnsOf(all);
  const common = shared ? domainOf(all, style) : null;
  const drawn = panels.map(({ bars, ...titles }) => ({
    ...titles,
    draw: (/** @type {number} */ width) =>
      barChart(bars, width, { ...style, columns, domain: common ?? domainOf(bars, style) }),
  }));
  /** @param {number} width */
  function draw(width) {
    const charts = grid(width, columns.labels + columns.texts + LEAST_BAR_ROOM, drawn);
    return keys.length > 0 ? stack(width, [legend(width, keys), charts]) : charts;
  }
  const data = panels.flatMap(({ title, bars }) =>
    bars.map(({ label, value, text, low, high, across, marker }) => ({
      panel: title,
      bar: label,
      value,
      low,
      high,
      ...(across && { across_low: across.low, across_high: across.high }),
      ...(marker && { published: marker }),
      shown: text,
    })),
  );
  return { draw, data };
}
