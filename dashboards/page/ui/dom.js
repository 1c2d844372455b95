// Builds elements. Strings always become text nodes, so users' text is never read as markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Child | (Child | Child[])[]} Content */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes functions are listeners, named after their event
 * @param {Content[]} content
 */
function fill(node, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value === true) node.setAttribute(name, "");
    else if (value !== false && value !== undefined) node.setAttribute(name, String(value));
  }
  for (const child of content.flat(2)) if (child) node.append(child);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export function html(tag, attributes = {}, ...content) {
  return fill(document.createElement(tag), attributes, content);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export function svg(tag, attributes = {}, ...content) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);
}

/** @param {Content[]} content */
export const remark = (...content) => html("p", { class: "remark" }, ...content);

/**
 * @param {string} title
 * @param {Content[]} content
 */
export const section = (title, ...content) =>
  html("section", {}, html("h2", {}, title), ...content);

/** @param {[string, Content][]} pairs those without a value are left out */
export function facts(pairs) {
  const entries = pairs
    .filter(([, value]) => value)
    .map(([term, value]) => [html("dt", {}, term), html("dd", {}, value)]);
  return html("dl", { class: "facts" }, entries);
}

/** @type {WeakMap<Element, () => void>} */
const waiting = new WeakMap();

/**
 * Puts off work that needs an element's size until it is in the document, and repeats it at `refit`.
 * @param {Element} element
 * @param {() => void} work
 */
export function whenPlaced(element, work) {
  waiting.set(element, work);
}

/** @param {Element} parent */
export function refit(parent) {
  for (const element of parent.querySelectorAll("*")) waiting.get(element)?.();
}

/**
 * Replaces an element's children, then does the work that waited for them.
 * @param {Element} parent
 * @param {Content} content
 */
export function place(parent, content) {
  parent.replaceChildren();
  fill(parent, {}, [content]);
  refit(parent);
}
