// Labelled horizontal bars: the form of most charts here. Every bar has its name on its left and
// its value on its right, so colour is never the only key.

import * as Plot from "@observablehq/plot";
import { max } from "d3";
import { HALO, plot } from "./layout.js";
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
 * @property {number} [marker] another value to set beside it
 * @property {{value: number, colour: string, title: string}[]} [parts] drawn in its place
 */

const ROW_HEIGHT = 22;

// An interval from few observations can be vast. Past this multiple of the longest bar it is cut
// and ends in an arrow, so that it does not flatten the bars.
const CUT = 1.4;

/**
 * The options of a plot with one named row for each label.
 * @param {string[]} labels
 * @param {number} width
 * @param {string[]} alignWith labels of other plots that share its margin
 */
export function namedRows(labels, width, alignWith = labels) {
  const room = Math.min(widest(alignWith), width * 0.45);
  /** @type {Plot.ScaleOptions} */
  const y = {
    type: "band",
    domain: labels.map((_, index) => index),
    tickFormat: (index) => shorten(labels[index], room),
    tickSize: 0,
    tickPadding: 8,
    padding: 0,
    label: null,
  };
  const height = labels.length * ROW_HEIGHT;
  return { width, height, marginTop: 0, marginBottom: 0, marginLeft: room + 10, y };
}

/**
 * The least width at which these bars are still worth reading.
 * @param {Bar[]} bars
 */
export const narrowestFor = (bars) =>
  widest(bars.map((bar) => bar.label)) + widest(bars.map((bar) => bar.text)) + 130;

/**
 * @param {{y: number, low?: number | null, high?: number | null}[]} ranges
 * @param {number} limit
 * @param {Plot.MarkOptions & Plot.MarkerOptions} style
 */
function intervalMarks(ranges, limit, style) {
  const rows = ranges
    .map(({ y, low, high }) => ({ y, low: Math.max(low ?? 0, 0), high: high ?? 0 }))
    .filter(({ low, high }) => high > low);
  const cut = rows.filter(({ high }) => high > limit);
  const whole = rows.filter(({ high }) => high <= limit);
  return [
    Plot.ruleY(whole, { y: "y", x1: "low", x2: "high", ...style }),
    Plot.ruleY(cut, { y: "y", x1: "low", x2: limit, ...style, markerEnd: "arrow" }),
  ];
}

/**
 * @param {Bar[]} bars
 * @param {number} width
 * @param {object} options
 * @param {Bar[]} options.peers the bars of all plots that share this one's scale
 * @param {number} [options.reference] where to rule a line
 */
export function barChart(bars, width, { peers, reference }) {
  const rows = bars.map((bar, y) => ({ ...bar, y }));
  const pieces = rows.flatMap(({ parts, value, colour, label, text, y }) =>
    (parts ?? [{ value, colour, title: `${label}: ${text}` }]).map((part) => ({ ...part, y })),
  );
  const limit = CUT * (max(peers, (bar) => Math.max(bar.value ?? 0, bar.marker ?? 0)) || 1);
  /** @param {Bar} bar */
  const reach = ({ value, high, across, marker }) =>
    Math.min(limit, Math.max(value ?? 0, high ?? 0, across?.high ?? 0, marker ?? 0));
  const labels = (/** @type {Bar[]} */ some) => some.map((bar) => bar.label);
  const texts = peers.filter((bar) => bar.value !== null).map((bar) => bar.text);
  const markers = rows.filter((row) => row.marker !== undefined);
  return plot({
    ...namedRows(labels(bars), width, labels(peers)),
    marginRight: widest(texts) + 10,
    x: {
      type: "linear",
      domain: [0, Math.max(max(peers, reach) ?? 0, reference ?? 0) || 1],
      axis: null,
    },
    color: { type: "identity" },
    marks: [
      reference
        ? Plot.ruleX([reference], { stroke: "var(--faint)", strokeDasharray: "2 3" })
        : null,
      Plot.barX(pieces, {
        y: "y",
        x: "value",
        fill: "colour",
        title: "title",
        insetTop: 3,
        insetBottom: 3,
      }),
      Plot.ruleX([0], { stroke: "var(--faint)" }),
      intervalMarks(
        rows.map(({ y, across }) => ({ y, ...across })),
        limit,
        { stroke: "var(--muted)" },
      ),
      intervalMarks(rows, limit, { marker: "tick", strokeWidth: 1.2 }),
      Plot.dot(markers, {
        y: "y",
        x: "marker",
        symbol: "diamond2",
        r: 4,
        fill: "var(--paper)",
        stroke: "currentColor",
        strokeWidth: 1.2,
      }),
      Plot.text(rows, {
        y: "y",
        x: reach,
        text: "text",
        textAnchor: "start",
        dx: 8,
        fill: (row) => (row.value === null ? "var(--muted)" : "currentColor"),
        ...HALO,
      }),
    ],
  });
}
