// A chart with its title, its caption and the buttons that save it.

import { html, remark, whenPlaced } from "./dom.js";
import { saveCsv, saveSvg } from "./save.js";

/**
 * @typedef {object} Figure
 * @property {string} name of the saved files
 * @property {string} title
 * @property {string} caption
 * @property {import("./save.js").Datum[]} data
 * @property {(width: number) => SVGSVGElement} draw
 */

const LEAST_WIDTH = 260; // below this a chart is scaled down
const PRINTED_WIDTH = 720;

/** @type {WeakMap<Element, Figure["draw"]>} */
const drawings = new WeakMap();

/** @param {Element} canvas */
function paint(canvas, width = canvas.clientWidth) {
  const draw = drawings.get(canvas);
  if (draw) canvas.replaceChildren(draw(Math.max(width, LEAST_WIDTH)));
}

// A chart drawn for a wide window would shrink on paper until its text could not be read.
const canvases = () => document.querySelectorAll(".chart");
addEventListener("beforeprint", () => canvases().forEach((canvas) => paint(canvas, PRINTED_WIDTH)));
addEventListener("afterprint", () => canvases().forEach((canvas) => paint(canvas)));

/** @param {Figure} spec */
export function figure(spec) {
  const { name, title, caption, data, draw } = spec;
  const canvas = html("div", { class: "chart", role: "group", "aria-label": title });
  if (data.length === 0) canvas.append(remark("No results to draw."));
  else drawings.set(canvas, draw);
  whenPlaced(canvas, () => paint(canvas));

  /** @type {(format: string, click: () => void) => Node} */
  const button = (format, click) =>
    html("button", { click, "aria-label": `Save as ${format}: ${title}` }, format);
  const buttons = [button("SVG", () => saveSvg(spec)), button("CSV", () => saveCsv(name, data))];
  const heading = html(
    "figcaption",
    {},
    html("h3", {}, title),
    data.length > 0 && html("span", { class: "save" }, buttons),
    html("p", {}, caption),
  );
  return html("figure", { "data-name": name }, heading, canvas);
}
