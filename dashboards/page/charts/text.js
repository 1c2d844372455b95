// Measures and fits the text of charts, since SVG neither wraps nor shortens it.

export const FONT_SIZE = 12;

const context = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);
context.font = `${FONT_SIZE}px ${getComputedStyle(document.body).fontFamily}`;

/** @param {string[]} texts */
export const widest = (texts) =>
  texts.reduce((most, text) => Math.max(most, Math.ceil(context.measureText(text).width)), 0);

/**
 * Cuts from the middle: engines' names differ at both ends.
 * @param {string} text
 * @param {number} width
 */
export function shorten(text, width) {
  const letters = [...text];
  let short = text;
  for (let keep = Math.min(letters.length >> 1, 100); keep > 0 && widest([short]) > width; keep--)
    short = `${letters.slice(0, keep).join("")}…${letters.slice(-keep).join("")}`;
  return short;
}

/**
 * @param {string} text
 * @param {number} width
 */
export function wrap(text, width) {
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && widest([longer]) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}
