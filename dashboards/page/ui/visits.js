// Keeps the reader's place: how far the page is scrolled, and which lists are open.

/** @typedef {{top: number, open: (string | null)[]}} Place */

/** @type {Map<number, Place>} by entry of the browser's history */
const places = new Map();
let current = 0;

// The browser would restore the position before the view is drawn, and so too early.
history.scrollRestoration = "manual";

/** @param {Element} root */
const listsIn = (root) => [...root.querySelectorAll("details")];

/** @param {HTMLDetailsElement} list */
const nameOf = (list) => list.id || (list.firstElementChild?.textContent ?? null);

/**
 * Notes the place before the page is redrawn, and gives it.
 * @param {Element} root
 */
export function leave(root) {
  const open = listsIn(root).filter((list) => list.open);
  const place = { top: scrollY, open: open.map(nameOf) };
  places.set(current, place);
  return place;
}

/**
 * Returns to where the reader left this entry of the history. A new entry begins at `start`.
 * @param {Element} root
 * @param {Place} start
 */
export function arrive(root, start = { top: 0, open: [] }) {
  if (!history.state) history.replaceState(performance.timeOrigin + performance.now(), "");
  current = history.state;
  const { top, open } = places.get(current) ?? start;
  for (const list of listsIn(root)) list.open = open.includes(nameOf(list));
  scrollTo({ top });
}

// Paper cannot be clicked.
/** @type {HTMLDetailsElement[]} */
let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = listsIn(document.body).filter((list) => !list.open);
  for (const list of openedForPrint) list.open = true;
});
addEventListener("afterprint", () => {
  for (const list of openedForPrint) list.open = false;
});
