// Horizontal bars after a column of names and a column of values: the form of most charts here.
// Every bar is named, so colour is never the only key.

import * as Plot from "@observablehq/plot";
import { max } from "d3";
import { plot } from "./layout.js";
import { shorten, widest } from "./text.js";

/**
 * @typedef {object} Bar
 * @property {string} label
 * @property {string} text the value, or why there is none
 * @property {number | null} value
 * @property {string} colour
 * @property {number | null} [low] of its interval
 * @property {number | null} [high]
 * @property {import("../data/types.js").Range | null} [across] a second, looser interval
 * @property {boolean} [hollow] it is not to be set against the others
 * @property {{baseline: string, engine: string}} [pair] what it compares, if its figure has several
 * @property {{value: number, title: string}} [marker] another value to set beside it
 * @property {{value: number, colour: string, title: string}[]} [parts] drawn in its place
 *
 * @typedef {object} BarStyle
 * @property {number} [reference] where to rule a line
 * @property {boolean} [diverging] bars grow either way from that line
 * @property {number} [rowHeight]
 * @property {(value: number) => string} [axis] how to write its ticks; without it there is none
 */

const GAP = 8;
const AXIS_HEIGHT = 20;

// An interval from few observations can be vast. Past this multiple of the longest bar it is cut
// and ends in an arrow, so that it does not flatten the bars.
const CUT = 1.5;

/** @type {Plot.DotOptions} */
export const DIAMOND = {
  symbol: "diamond2",
  r: 4,
  fill: "var(--paper)",
  stroke: "currentColor",
  strokeWidth: 1.2,
};

/**
 * A scale with one named row for each label.
 * @param {string[]} labels
 * @param {number} room for a label
 * @returns {Plot.ScaleOptions}
 */
export const namedRows = (labels, room) => ({
  type: "band",
  domain: labels.map((_, index) => index),
  tickFormat: (index) => shorten(labels[index], room),
  tickSize: 0,
  tickPadding: GAP,
  padding: 0,
  label: null,
});

/** @param {Bar[]} bars the room that their names and their values need */
export const columnsOf = (bars) => ({
  labels: widest(bars.map((bar) => bar.label)),
  texts: widest(bars.map((bar) => bar.text)),
});

/**
 * The domain that holds these bars and as much of their intervals as is worth its room.
 * @param {Bar[]} bars
 * @param {BarStyle} style
 */
export function domainOf(bars, { reference = 0, diverging }) {
  const origin = diverging ? reference : 0;
  /** @param {(bar: Bar) => (number | null | undefined)[]} values */
  const farthest = (values) =>
    max(bars.flatMap(values), (value) => Math.abs((value ?? origin) - origin)) ?? 0;
  const solid =
    Math.max(
      farthest((bar) => [bar.value, bar.marker?.value, reference]),
      diverging ? 0.1 : 0,
    ) || 1;
  const loose = farthest((bar) => [bar.low, bar.high, bar.across?.high]);
  const reach = Math.min(Math.max(solid, loose), CUT * solid) * 1.001; // so that rounding cuts nothing
  return [Math.max(0, origin - reach), origin + reach];
}

/**
 * @param {{y: number, low?: number | null, high?: number | null}[]} ranges
 * @param {number[]} domain
 * @param {Plot.MarkOptions & Plot.MarkerOptions} style
 */
function intervalMarks(ranges, [least, most], style) {
  const clamp = (/** @type {number} */ x) => Math.max(least, Math.min(most, x));
  const halves = ranges.flatMap(({ y, low, high }) => {
    if (low == null || high == null || high <= low) return [];
    const middle = (clamp(low) + clamp(high)) / 2;
    return [low, high].map((end) => ({ y, middle, end: clamp(end), isCut: end !== clamp(end) }));
  });
  const channels = { y: "y", x1: "middle", x2: "end", ...style };
  return [
    Plot.ruleY(
      halves.filter((half) => !half.isCut),
      channels,
    ),
    Plot.ruleY(
      halves.filter((half) => half.isCut),
      { ...channels, markerEnd: "arrow" },
    ),
  ];
}

/**
 * @param {Bar[]} bars
 * @param {number} width
 * @param {BarStyle & {columns: ReturnType<typeof columnsOf>, domain: number[]}} options
 */
export function barChart(bars, width, options) {
  const { columns, domain, reference, diverging, axis, rowHeight = 22 } = options;
  const marginBottom = axis ? AXIS_HEIGHT : 0;
  const rows = bars.map((bar, y) => ({ ...bar, y }));
  const pieces = rows.flatMap(({ parts, value, colour, label, text, hollow, y }) =>
    (parts ?? [{ value, colour, title: `${label}: ${text}` }]).map((part) => ({
      ...part,
      hollow,
      y,
    })),
  );
  const room = Math.min(columns.labels, Math.max(60, width - columns.texts - 110));
  const valuesWidth = columns.texts + 2 * GAP + 2;
  const inset = rowHeight / 7;
  const extent = diverging ? { x1: reference, x2: "value" } : { x: "value" };
  const shape = { ...extent, y: "y", title: "title", insetTop: inset, insetBottom: inset };
  return plot({
    width,
    height: bars.length * rowHeight + marginBottom,
    margin: 0,
    marginBottom,
    marginLeft: room + valuesWidth,
    marginRight: axis ? 12 : 4,
    x: { type: "linear", domain, axis: null },
    y: {
      ...namedRows(
        bars.map((bar) => bar.label),
        room,
      ),
      tickPadding: valuesWidth,
    },
    color: { type: "identity" },
    marks: [
      axis
        ? Plot.axisX({
            tickFormat: axis,
            tickSpacing: 50,
            tickSize: 3,
            label: null,
            color: "var(--muted)",
          })
        : null,
      Plot.text(rows, {
        y: "y",
        text: "text",
        frameAnchor: "left",
        textAnchor: "end",
        dx: -GAP,
        fontVariant: "tabular-nums",
        fill: "var(--muted)",
      }),
      Plot.barX(
        pieces.filter(({ hollow }) => !hollow),
        { ...shape, fill: "colour" },
      ),
      Plot.barX(
        pieces.filter(({ hollow }) => hollow),
        {
          ...shape,
          fill: "var(--paper)",
          stroke: "colour",
          strokeWidth: 1.5,
          strokeDasharray: "3 2",
        },
      ),
      diverging ? null : Plot.ruleX([0], { stroke: "var(--faint)" }),
      reference
        ? Plot.ruleX([reference], {
            stroke: "var(--muted)",
            strokeDasharray: diverging ? "none" : "2 3",
          })
        : null,
      intervalMarks(
        rows.map(({ y, across }) => ({ y, ...across })),
        domain,
        { strokeWidth: 0.8, dy: rows.some((row) => row.low != null) ? rowHeight / 4 : 0 },
      ),
      intervalMarks(rows, domain, { markerEnd: "tick", strokeWidth: 1.3 }),
      Plot.dot(
        rows.flatMap(({ y, marker }) => (marker ? { y, ...marker } : [])),
        { y: "y", x: "value", title: "title", ...DIAMOND },
      ),
    ],
  });
}
