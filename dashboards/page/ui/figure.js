// A chart with its title, its caption and the buttons that save it.

import { sum } from "d3";
import { heightOf, unstack } from "../charts/layout.js";
import { run } from "../data/run.js";
import { html, remark, whenPlaced } from "./dom.js";
import { saveCsv, saveSvg } from "./save.js";

/**
 * @typedef {object} Figure
 * @property {string} name begins the saved files' names
 * @property {string} title
 * @property {string} caption
 * @property {string[]} [notes] on what it leaves out
 * @property {{workload: string, label: string}[]} [subjects] its cases; a lone workload is named
 * @property {Record<string, string | number>} [about] joins the files' names, and the CSV's columns
 * @property {import("./save.js").Datum[]} data
 * @property {(width: number) => SVGSVGElement} draw
 */

const LEAST_WIDTH = 260; // below this a chart is scaled down
const PRINTED_WIDTH = 720;

/** @type {WeakMap<Element, Figure["draw"]>} */
const drawings = new WeakMap();

/** @param {Element} canvas */
function paint(canvas) {
  const draw = drawings.get(canvas);
  if (draw) canvas.replaceChildren(draw(Math.max(canvas.clientWidth, LEAST_WIDTH)));
}

/**
 * A chart drawn for a wide window would shrink on paper until its text could not be read, and a tall
 * one would be cut wherever the page ends.
 * @param {Element} canvas
 */
function paintForPrint(canvas) {
  const draw = drawings.get(canvas);
  if (!draw) return;
  const pieces = unstack(draw(PRINTED_WIDTH));
  canvas.replaceChildren(...pieces);

  // The titles above need to know how much of the chart must fit on their page: see print.css.
  const opening = pieces.slice(0, pieces[0].matches(".legend") ? 2 : 1);
  const own = canvas.closest("figure");
  const owners = [own, own?.matches(":first-of-type") ? own.closest("section") : null];
  for (const owner of owners) owner?.style.setProperty("--opening", `${sum(opening, heightOf)}px`);
}

const canvases = () => document.querySelectorAll(".chart");
addEventListener("beforeprint", () => canvases().forEach(paintForPrint));
addEventListener("afterprint", () => canvases().forEach(paint));

/**
 * A saved chart is on its own, so it must say which run and which workload it shows.
 * @param {Figure} spec
 * @returns {Figure}
 */
function identified(spec) {
  const { subjects = [] } = spec;
  const names = new Set(subjects.map((one) => (subjects.length > 1 ? one.workload : one.label)));
  const workload = names.size === 1 && [...names][0];
  return {
    ...spec,
    title: workload ? `${spec.title}, on ${workload}` : spec.title,
    about: { run: run.id, ...(workload && { workload }), ...spec.about },
  };
}

/** @param {Figure} given */
export function figure(given) {
  const spec = identified(given);
  const { name, title, caption, notes = [], data, draw } = spec;
  const canvas = html("div", { class: "chart", role: "group", "aria-label": title });
  if (data.length === 0) canvas.append(remark("No results to draw."));
  else drawings.set(canvas, draw);
  whenPlaced(canvas, () => paint(canvas));

  /** @type {(format: string, click: () => void) => Node} */
  const button = (format, click) =>
    html("button", { click, "aria-label": `Save as ${format}: ${title}` }, format);
  const buttons = [button("SVG", () => saveSvg(spec)), button("CSV", () => saveCsv(spec))];
  const heading = html(
    "figcaption",
    {},
    html("h3", {}, title),
    data.length > 0 && html("span", { class: "save" }, buttons),
    html("p", {}, caption),
  );
  const footing = notes.length > 0 && remark(notes.join(" "));
  return html("figure", { "data-name": name }, heading, canvas, footing);
}
