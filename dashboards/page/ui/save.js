// Saves a chart as an SVG file that stands alone, and its data as CSV.

import { csvFormat } from "d3";
import { wrap } from "../charts/text.js";
import { html, svg } from "./dom.js";

/** @import {Figure} from "./figure.js" */
/** @typedef {Record<string, string | number | null | undefined>} Datum */

const WIDTH = 800;
const MARGIN = 16;

/**
 * @param {string} name
 * @param {string} type
 * @param {string} text
 */
function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * A spreadsheet would run such text as a formula; an apostrophe keeps it text.
 * @param {Datum[string]} value
 */
const defuse = (value) =>
  typeof value === "string" && /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;

/** @param {Figure} figure */
function fileName({ name, about = {} }) {
  const words = ["vmduel", name, ...Object.entries(about).flat()];
  return words.join("-").replace(/[^\p{L}\p{N}_]+/gu, "-");
}

/** @param {Figure} figure */
export function saveCsv(figure) {
  const rows = figure.data.map((datum) => {
    const common = Object.entries(figure.about ?? {}).filter(([key]) => !(key in datum));
    const fields = [...Object.entries(datum), ...common];
    return Object.fromEntries(fields.map(([key, value]) => [key, defuse(value)]));
  });
  download(`${fileName(figure)}.csv`, "text/csv", `${csvFormat(rows)}\n`);
}

/**
 * Swaps the page's colour variables for their light values, which any SVG reader understands.
 * @param {Element} root
 */
function resolveColours(root) {
  const probe = document.body.appendChild(html("span", { style: "color-scheme: light" }));
  for (const node of [root, ...root.querySelectorAll("*")]) {
    for (const name of ["fill", "stroke", "color"]) {
      const value = node.getAttribute(name);
      if (!value?.includes("var(")) continue;
      probe.style.color = value;
      node.setAttribute(name, getComputedStyle(probe).color);
    }
  }
  probe.remove();
}

/**
 * Draws the chart afresh, so that the file is the same whatever the window and the theme.
 * @param {Figure} figure
 */
export function saveSvg(figure) {
  const { title, caption, notes = [], draw } = figure;
  const lines = [caption, ...notes].flatMap((text) => wrap(text, WIDTH));
  const top = MARGIN + 32 + 16 * lines.length;
  const chart = draw(WIDTH);
  const width = WIDTH + 2 * MARGIN;
  const height = top + Number(chart.getAttribute("height")) + MARGIN;
  const file = svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, color: "var(--ink)" },
    svg("rect", { width, height, fill: "var(--paper)" }),
    svg("text", { x: MARGIN, y: MARGIN + 14, "font-size": 16, "font-weight": 600 }, title),
    lines.map((line, index) =>
      svg("text", { x: MARGIN, y: MARGIN + 34 + 16 * index, fill: "var(--muted)" }, line),
    ),
    svg("g", { transform: `translate(${MARGIN},${top})` }, chart),
  );
  file.setAttribute("font-family", getComputedStyle(document.body).fontFamily);
  file.setAttribute("font-size", "12");
  resolveColours(file);
  download(`${fileName(figure)}.svg`, "image/svg+xml", new XMLSerializer().serializeToString(file));
}
