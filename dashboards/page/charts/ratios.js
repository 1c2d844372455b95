// Turns results into bars, and groups of bars into a figure of small multiples.

import { covered } from "../data/format.js";
import { divided, METRICS, valueOf } from "../data/metrics.js";
import { ratioOf, resultOf } from "../data/run.js";
import { barChart, columnsOf, domainOf } from "./bars.js";
import { grid, legend, stack } from "./layout.js";

/** @import {Metric} from "../data/metrics.js" */
/** @import {Case, Engine} from "../data/run.js" */
/** @import {Bar} from "./bars.js" */

const LEAST_BAR_ROOM = 140;

/** @type {import("./layout.js").Key} */
const PARTIAL = { shape: "hollow", label: "leaves out a case, so it is not comparable" };

/**
 * @param {{label: string, colour: string}} engine
 * @param {import("../data/types.js").Ratio | string} ratio or why there is none
 * @returns {Bar}
 */
export function ratioBar({ label, colour }, ratio) {
  if (typeof ratio === "string") return { label, colour, value: null, text: ratio };
  const { value, low, high, partial: hollow } = ratio;
  return { label, colour, value, low, high, hollow, text: covered(ratio) };
}

/** @type {(metric: Metric, subject: Case, engine: Engine) => Bar} */
export function absoluteBar(metric, subject, engine) {
  const value = valueOf(metric, subject, engine);
  const { label, colour } = engine;
  if (value === null) return ratioBar(engine, ratioOf(metric.key, subject, engine, engine));
  const { time, steps } = resultOf(subject, engine) ?? {};
  const divisor = metric === METRICS.time ? 1 : metric === METRICS.time_per_step && steps;
  const interval = time && divisor ? divided(time, divisor) : {};
  return { ...interval, label, colour, value, text: metric.format(value) };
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
  const shownKeys = all.some((bar) => bar.hollow) ? [...keys, PARTIAL] : keys;
  const common = shared ? domainOf(all, style) : null;
  const drawn = panels.map(({ bars, ...titles }) => ({
    ...titles,
    draw: (/** @type {number} */ width) =>
      barChart(bars, width, { ...style, columns, domain: common ?? domainOf(bars, style) }),
  }));
  /** @param {number} width */
  function draw(width) {
    const charts = grid(width, columns.labels + columns.texts + LEAST_BAR_ROOM, drawn);
    return shownKeys.length > 0 ? stack(width, [legend(width, shownKeys), charts]) : charts;
  }
  const data = panels.flatMap(({ title, bars }) =>
    bars.map(({ label, value, text, low, high, across, marker, pair }) => ({
      panel: title,
      bar: label,
      ...pair,
      value,
      low,
      high,
      ...(across && { across_low: across.low, across_high: across.high }),
      ...(marker && { published: marker.value }),
      shown: text,
    })),
  );
  return { draw, data };
}
