// A list that holds only its visible rows, so that a listing of any length scrolls smoothly.

import { range } from "d3";
import { html } from "./dom.js";

const ROW_HEIGHT = 20;
const SPARE_ROWS = 10;

const PAGE = 12;

/**
 * @typedef {object} Rows
 * @property {string} id
 * @property {string} label
 * @property {number} length
 * @property {number} columns the longest row, in characters
 * @property {(index: number) => HTMLElement} render
 * @property {(index: number) => boolean} isLit
 * @property {(index: number) => void} pick by a click, or by moving with the keys
 */

/** @param {Rows} rows */
export function scroller({ id, label, length, columns, render, isLit, pick }) {
  const slice = html("div", { class: "slice" });
  const style = `height: ${length * ROW_HEIGHT}px; min-width: ${columns}ch`;
  const attributes = {
    id,
    class: "scroller",
    tabindex: 0,
    role: "listbox",
    "aria-label": label,
    "aria-multiselectable": "true",
  };
  const element = html("div", attributes, html("div", { style }, slice));
  element.style.setProperty("--row-height", `${ROW_HEIGHT}px`);
  let cursor = 0;

  /** @param {number} index */
  function option(index) {
    const row = render(index);
    Object.assign(row, { id: `${id}-${index}`, role: "option", ariaSelected: isLit(index) });
    row.classList.toggle("cursor", index === cursor);
    row.addEventListener("click", () => moveTo(index));
    return row;
  }

  function draw() {
    const first = Math.max(0, Math.floor(element.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const end = Math.min(
      length,
      first + Math.ceil(element.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS,
    );
    slice.style.setProperty("--start", `${first * ROW_HEIGHT}px`);
    slice.style.setProperty("--scrolled", `${element.scrollTop}px`);
    slice.replaceChildren(...range(first, end).map(option));
    element.setAttribute("aria-activedescendant", `${id}-${cursor}`);
  }

  /**
   * Redraws with a row in sight. Without one, it stays where it is.
   * @param {number} index
   */
  function reveal(index = -1) {
    if (index >= 0) {
      cursor = index;
      const above = index * ROW_HEIGHT - element.scrollTop;
      if (above < 0 || above > element.clientHeight - ROW_HEIGHT)
        element.scrollTop =
          (index - Math.floor(element.clientHeight / ROW_HEIGHT / 4)) * ROW_HEIGHT;
    }
    draw();
  }

  /** @param {number} index */
  function moveTo(index) {
    cursor = Math.max(0, Math.min(length - 1, index));
    pick(cursor);
    reveal(cursor);
  }

  // A browser takes the list to be in sight even where something sticky lies over it.
  const comeIntoSight = () => element.scrollIntoView({ block: "nearest" });

  /** @type {Record<string, number>} */
  const strides = {
    ArrowUp: -1,
    ArrowDown: 1,
    PageUp: -PAGE,
    PageDown: PAGE,
    Home: -length,
    End: length,
  };
  element.addEventListener("keydown", (event) => {
    if (!(event.key in strides)) return;
    event.preventDefault();
    moveTo(cursor + strides[event.key]);
    comeIntoSight();
  });
  element.addEventListener("focus", () => element.matches(":focus-visible") && comeIntoSight());
  element.addEventListener("scroll", draw, { passive: true });
  return { element, reveal };
}
