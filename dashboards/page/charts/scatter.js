// Engines as labelled points: one ratio against another.

import * as Plot from "@observablehq/plot";
import { extent, scaleLinear } from "d3";
import { times } from "../data/format.js";
import { HALO, plot } from "./layout.js";
import { widest } from "./text.js";

/** @typedef {{label: string, colour: string, x: number, y: number, low?: number | null, high?: number | null}} Point */
/** @typedef {{x: number, y: number, width: number}} Box its left end, its middle and its width */

const LINE = 14;
const MARGINS = { marginTop: 28, marginRight: 20, marginBottom: 42, marginLeft: 46 };

/** @type {(values: number[], range: number[]) => import("d3").ScaleLinear<number, number>} */
function paddedScale(values, range) {
  const [least = 1, most = 1] = extent(values);
  const padding = Math.max(0.15 * (most - least), 0.1);
  return scaleLinear([Math.max(0, least - padding), most + padding], range);
}

/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) => Math.abs(a.y - b.y) < LINE && a.x < b.x + b.width && b.x < a.x + a.width;

/**
 * Puts each label in the nearest free place beside its point.
 * @param {{label: string, x: number, y: number}[]} points in pixels
 * @param {number} width
 * @param {number} height
 */
function placeLabels(points, width, height) {
  /** @type {Box[]} */
  const taken = points.map(({ x, y }) => ({ x: x - 6, y, width: 12 }));
  const shifts = Array.from({ length: 41 }, (_, n) => (n % 2 ? -n - 1 : n) * (LINE / 2));
  return points.map(({ label, x, y }) => {
    const room = widest([label]);
    const places = shifts.flatMap((shift) => {
      const gap = shift === 0 ? 9 : 18;
      return [x + gap, x - gap - room].map((left) => ({ x: left, y: y + shift, width: room }));
    });
    const box =
      places
        .filter((place) => place.x > MARGINS.marginLeft && place.x + room <= width)
        .filter(
          (place) => place.y > MARGINS.marginTop && place.y < height - MARGINS.marginBottom - 6,
        )
        .find((place) => !taken.some((other) => overlap(place, other))) ?? places[0];
    taken.push(box);
    return { ...box, near: box.x > x ? box.x - 2 : box.x + room + 2, moved: box.y !== y };
  });
}

/**
 * @param {Point[]} points
 * @param {number} width
 * @param {{x: string, y: string}} titles
 */
export function scatter(points, width, titles) {
  const height = points.length > 8 ? 460 : 320;
  const x = paddedScale(
    points.map((point) => point.x),
    [MARGINS.marginLeft, width - MARGINS.marginRight],
  );
  const y = paddedScale(
    points.flatMap((point) => [point.low ?? point.y, Math.min(point.high ?? point.y, 2 * point.y)]),
    [height - MARGINS.marginBottom, MARGINS.marginTop],
  );
  const pixels = points.map((point) => ({ ...point, x: x(point.x), y: y(point.y) }));
  const labels = placeLabels(pixels, width, height).map((box, index) => ({
    ...points[index],
    moved: box.moved,
    left: x.invert(box.x),
    near: x.invert(box.near),
    middle: y.invert(box.y),
  }));
  const axis = { grid: true, ticks: 5, tickSize: 0, tickFormat: times };
  return plot({
    width,
    height,
    ...MARGINS,
    x: { ...axis, domain: x.domain(), label: titles.x },
    y: { ...axis, domain: y.domain(), label: titles.y },
    color: { type: "identity" },
    marks: [
      Plot.link(
        labels.filter((label) => label.moved),
        { x1: "x", y1: "y", x2: "near", y2: "middle", stroke: "var(--faint)" },
      ),
      Plot.ruleX(
        points.filter((point) => point.low != null),
        {
          x: "x",
          y1: "low",
          y2: "high",
          clip: true,
          stroke: "colour",
          strokeWidth: 1.5,
        },
      ),
      Plot.dot(points, {
        x: "x",
        y: "y",
        r: 5.5,
        fill: "colour",
        stroke: "var(--paper)",
        strokeWidth: 1,
        title: (point) => `${point.label}: ${times(point.x)}, ${times(point.y)}`,
      }),
      Plot.text(labels, {
        x: "left",
        y: "middle",
        text: "label",
        textAnchor: "start",
        fill: "currentColor",
        ...HALO,
      }),
    ],
  });
}
