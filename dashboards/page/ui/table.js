// Tables that scroll sideways on a narrow screen, and engine names with their colour.

import { html, remark, whenPlaced } from "./dom.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string | Node} title
 * @property {(row: Row) => import("./dom.js").Content} cell
 * @property {"number" | "code" | "prose"} [kind]
 */

/**
 * @template Row
 * @param {string} label
 * @param {Column<Row>[]} columns the first one heads its row, and stays in sight
 * @param {Row[]} rows
 */
export function table(label, columns, rows) {
  const head = columns.map(({ title, kind }) => html("th", { scope: "col", class: kind }, title));
  /** @param {Row} row */
  const cells = (row) =>
    columns.map(({ cell, kind }, index) =>
      html(index === 0 ? "th" : "td", { scope: index === 0 && "row", class: kind }, cell(row)),
    );
  const body = rows.map((row) => html("tr", {}, cells(row)));
  const scrolled = html(
    "div",
    { class: "table", tabindex: 0, role: "region", "aria-label": label },
    html("table", {}, html("thead", {}, html("tr", {}, head)), html("tbody", {}, body)),
  );
  const hint = remark("Scroll sideways for more columns →");
  whenPlaced(scrolled, () => (hint.hidden = scrolled.scrollWidth <= scrolled.clientWidth + 1));
  return html("div", { class: "tabulated" }, hint, scrolled);
}

/** @param {{label: string, colour: string}} engine */
export const engineName = ({ label, colour }) =>
  html("span", { class: "engine", style: `--engine: ${colour}` }, label);
