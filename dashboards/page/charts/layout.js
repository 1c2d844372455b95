// Joins plots and a legend into one SVG, so that what is shown is what is saved.

import * as Plot from "@observablehq/plot";
import { svg } from "../ui/dom.js";
import { FONT_SIZE, shorten, widest } from "./text.js";

const GUTTER = 28;

/** Keeps text legible where it crosses a line. */
export const HALO = { stroke: "var(--paper)", strokeWidth: 4 };

/** @param {SVGSVGElement} chart */
export const heightOf = (chart) => Number(chart.getAttribute("height"));

/**
 * @param {number} width
 * @param {number} height
 * @param {Node[]} content
 */
const sheet = (width, height, content) =>
  svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-size": FONT_SIZE }, content);

/** @type {(x: number, y: number, content: Node | Node[]) => Node} */
const at = (x, y, content) => svg("g", { transform: `translate(${x},${y})` }, content);

/**
 * Plot.plot in the page's type.
 * @param {Plot.PlotOptions} options
 */
export function plot(options) {
  const chart = /** @type {SVGSVGElement} */ (Plot.plot({ ...options, figure: false }));
  chart.querySelector("style")?.remove();
  chart.removeAttribute("font-family");
  chart.setAttribute("font-size", String(FONT_SIZE));
  chart.setAttribute("overflow", "visible");
  return chart;
}

/** @type {WeakMap<SVGSVGElement, SVGSVGElement[]>} */
const stacked = new WeakMap();

/**
 * Takes a chart apart into the pieces that were stacked, between which a page may break.
 * @type {(chart: SVGSVGElement) => SVGSVGElement[]}
 */
export const unstack = (chart) => stacked.get(chart)?.flatMap(unstack) ?? [chart];

/**
 * @param {number} width
 * @param {SVGSVGElement[]} charts from top to bottom
 */
export function stack(width, charts) {
  let y = 0;
  const placed = charts.map((chart) => {
    const node = at(0, y, chart);
    y += heightOf(chart);
    return node;
  });
  const whole = sheet(width, y, placed);
  stacked.set(whole, charts);
  return whole;
}

/**
 * @typedef {object} Panel
 * @property {string} title
 * @property {string} [subtitle]
 * @property {(width: number) => SVGSVGElement} draw
 */

/**
 * @param {Panel} panel
 * @param {number} width
 */
function titled({ title, subtitle, draw }, width) {
  const lines = [
    svg("text", { y: 13, "font-size": 13, "font-weight": 600 }, shorten(title, width * 0.85)),
    svg("text", { y: 29, fill: "var(--muted)" }, shorten(subtitle ?? "", width)),
  ];
  const heading = sheet(width, subtitle ? 38 : 22, lines);
  heading.setAttribute("fill", "currentColor");
  const panel = stack(width, [heading, draw(width)]);
  panel.setAttribute("aria-label", title);
  panel.setAttribute("role", "group");
  return panel;
}

/**
 * Small multiples, in as few rows as fit and then as evenly as they divide.
 * @param {number} width
 * @param {number} narrowest the least width of a panel
 * @param {Panel[]} panels
 */
export function grid(width, narrowest, panels) {
  const fitting = Math.max(1, Math.floor((width + GUTTER) / (narrowest + GUTTER)));
  const rows = Math.ceil(panels.length / fitting);
  const columns = Math.max(Math.ceil(panels.length / rows), Math.min(fitting, 2));
  const pitch = Math.floor((width + GUTTER) / columns);
  const charts = panels.map((panel) => titled(panel, pitch - GUTTER));
  const bands = Array.from({ length: rows }, (_, row) => {
    const band = charts.slice(row * columns, (row + 1) * columns);
    const placed = band.map((chart, column) => at(column * pitch, 0, chart));
    return sheet(width, Math.max(...band.map(heightOf)) + (row < rows - 1 ? 20 : 0), placed);
  });
  return stack(width, bands);
}

/** @typedef {{label: string, colour?: string, opacity?: number, shape?: keyof typeof SHAPES}} Key */

const SHAPES = {
  square: "M0 1h12v12H0z",
  hollow: "M1 2h3m4 0h3v3m0 4v3h-3m-4 0h-3v-3m0-4v-3",
  diamond: "M6 2l5 5l-5 5l-5-5z",
  whisker: "M0 7h12M0 4v6M12 4v6",
  line: "M-1 7h14",
  tick: "M6 1v12",
  ring: "M2.5 7a3.5 3.5 0 0 0 7 0a3.5 3.5 0 0 0-7 0",
};

/**
 * @param {number} width
 * @param {Key[]} keys
 */
export function legend(width, keys) {
  let x = 0;
  let y = 0;
  const placed = keys.map(({ label, colour = "currentColor", opacity, shape = "square" }) => {
    const room = widest([label]) + 38;
    if (x > 0 && x + room > width) [x, y] = [0, y + 20];
    const paint = shape === "square" ? { fill: colour } : { fill: "none", stroke: colour };
    const text = svg("text", { x: 18, y: 11, fill: "var(--muted)" }, label);
    const node = at(x + 1, y, [svg("path", { d: SHAPES[shape], opacity, ...paint }), text]);
    x += room;
    return node;
  });
  const key = sheet(width, y + 28, placed);
  key.classList.add("legend");
  return key;
}
