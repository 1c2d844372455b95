// Native form controls, each bound to one choice in the address. Their ids keep the keyboard's
// focus across a redraw.

import { choose, chosen } from "./address.js";
import { html } from "./dom.js";

/** @typedef {{key: string, label: string}} Option */

/** @param {import("./dom.js").Content[]} controls */
export const toolbar = (...controls) => html("div", { class: "toolbar" }, ...controls);

/**
 * @param {string} label
 * @param {string} kind
 * @param {Node[]} inputs
 */
export function group(label, kind, inputs) {
  const caption = html("span", { class: "label" }, label);
  const attributes = { class: "control", role: "group", "aria-label": label };
  return html("div", attributes, caption, html("div", { class: kind }, inputs));
}

/**
 * @param {string} label
 * @param {string} key
 * @param {Option[]} options
 * @param {Option} selected
 */
export function segments(label, key, options, selected) {
  const radios = options.map((option, index) => {
    const input = html("input", {
      type: "radio",
      id: `${key}-${index}`,
      name: key,
      checked: option.key === selected.key,
      change: () => choose({ [key]: option.key }),
    });
    return html("label", {}, input, option.label);
  });
  return group(label, "segments", radios);
}

/**
 * @param {string} label
 * @param {string} key
 * @param {Option[]} options
 * @param {Option} selected
 * @param {import("./address.js").Changes} also further changes that go with any choice
 */
export function menu(label, key, options, selected, also = {}) {
  const select = html(
    "select",
    { id: key, change: () => choose({ ...also, [key]: select.value }) },
    options.map((option) =>
      html("option", { value: option.key, selected: option.key === selected.key }, option.label),
    ),
  );
  const caption = html("label", { class: "label", for: key }, label);
  return html("div", { class: "control" }, caption, select);
}

/**
 * @param {string} label
 * @param {string} key
 */
export function toggle(label, key) {
  const input = html("input", {
    type: "checkbox",
    id: key,
    checked: chosen(key) !== null,
    change: () => choose({ [key]: input.checked ? "on" : null }),
  });
  return html("label", { class: "toggle" }, input, label);
}
