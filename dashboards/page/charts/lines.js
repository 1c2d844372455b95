// Lines that are named where they end, so colour is never the only key.

import * as Plot from "@observablehq/plot";
import { extent, groups, scaleLinear, scaleLog } from "d3";
import { HALO, plot } from "./layout.js";
import { shorten, widest } from "./text.js";

/** @typedef {{x: number, y: number, low?: number | null, high?: number | null}} Point */
/** @typedef {{label: string, colour: string, points: Point[]}} Series */
/** @typedef {{label?: string, format: (value: number) => string}} Axis */
/** @typedef {Axis & {ticks: number[], domain?: number[]}} TickedAxis */

const LINE = 14;

/**
 * Moves labels apart, in their order, no lower than `floor`.
 * @param {number[]} wanted in pixels, from the top down
 * @param {number} floor
 */
function separate(wanted, floor) {
  const places = [...wanted];
  for (let i = 1; i < places.length; i++) places[i] = Math.max(places[i], places[i - 1] + LINE);
  for (let i = places.length - 1; i >= 0; i--)
    places[i] = Math.min(places[i], (places[i + 1] ?? floor + LINE) - LINE);
  return places;
}

/**
 * @param {Series[]} series
 * @param {number} width
 * @param {{x: TickedAxis, y: Axis, height: number, logarithmic?: boolean}} options
 */
export function lineChart(series, width, { x, y, height: wanted, logarithmic = false }) {
  const lines = series.filter(({ points }) => points.length > 0);
  const data = lines.flatMap(({ label, colour, points }) =>
    points.map((point) => ({ ...point, label, colour })),
  );
  const [marginTop, marginBottom] = [8, x.label ? 42 : 24];
  const height = Math.max(wanted, LINE * lines.length + marginTop + marginBottom);
  const [least = 1, most = 1] = extent(data.flatMap((point) => [point.y, point.high ?? point.y]));
  const range = [height - marginBottom, marginTop];
  const scale = logarithmic
    ? scaleLog([least, most], range).nice()
    : scaleLinear([0, most], range).nice(4);
  const ticks = logarithmic
    ? scale.ticks().filter((tick) => /^1e/.test(tick.toExponential()))
    : scale.ticks(4);

  const room = Math.min(widest(lines.map(({ label }) => label)), width * 0.35);
  const ends = lines.map(({ label, colour, points }) => ({
    label,
    colour,
    ...points[points.length - 1],
  }));
  const names = groups(ends, (end) => end.x).flatMap(([, together]) => {
    together.sort((a, b) => b.y - a.y);
    const places = separate(
      together.map((end) => scale(end.y)),
      range[0],
    );
    return together.map((end, index) => ({ ...end, y: scale.invert(places[index]) }));
  });
  const type = logarithmic ? "log" : "linear";
  return plot({
    width,
    height,
    marginTop,
    marginBottom,
    marginLeft: widest(ticks.map(y.format)) + 12,
    marginRight: room + 26,
    x: {
      type,
      domain: x.domain,
      axis: null,
      inset: 6,
    },
    y: {
      type,
      label: null,
      ticks,
      tickFormat: y.format,
      tickSize: 0,
      grid: true,
      domain: scale.domain(),
    },
    color: { type: "identity" },
    marks: [
      Plot.axisX(x.ticks, { text: x.format, label: x.label ?? null, tickSize: 3 }),
      Plot.line(data, { x: "x", y: "y", z: "label", stroke: "colour", strokeWidth: 1.8 }),
      Plot.ruleX(
        data.filter(({ low }) => low != null),
        { x: "x", y1: "low", y2: "high", stroke: "colour" },
      ),
      Plot.dot(data, {
        x: "x",
        y: "y",
        r: 2.8,
        fill: "colour",
        title: (point) => `${point.label}: ${y.format(point.y)}`,
      }),
      Plot.dot(names, {
        y: "y",
        x: "x",
        dx: 14,
        r: 4,
        symbol: "square",
        fill: "colour",
      }),
      Plot.text(names, {
        y: "y",
        x: "x",
        dx: 23,
        fill: "currentColor",
        ...HALO,
        textAnchor: "start",
        text: ({ label }) => shorten(label, room),
      }),
    ],
  });
}
