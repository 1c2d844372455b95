// The reader's choice of baseline and engines, which holds from view to view.

import { cases, engineNamed, engines, run } from "../data/run.js";
import { choose, chosen } from "./address.js";
import { group, menu } from "./controls.js";
import { html } from "./dom.js";
import { engineName } from "./table.js";

/** @import {Case, Engine} from "../data/run.js" */
/** @typedef {{baseline: Engine, shown: Engine[]}} Selection */

/** @returns {Selection} */
export function selection() {
  const baseline = engineNamed(chosen("baseline")) ?? engineNamed(run.baseline) ?? engines[0];
  const hidden = chosen("hide")?.split(".").map(Number) ?? [];
  const shown = engines.filter((engine, index) => engine === baseline || !hidden.includes(index));
  return { baseline, shown };
}

/** @param {Selection} current */
export const baselineMenu = ({ baseline }) =>
  engines.length > 1 && menu("Baseline", "baseline", engines, baseline);

/** @param {Selection} current */
export function engineChips({ baseline, shown }) {
  /** @param {Engine} flipped */
  function flip(flipped) {
    const hidden = engines.flatMap((engine, index) =>
      shown.includes(engine) === (engine === flipped) ? index : [],
    );
    choose({ hide: hidden.join(".") || null });
  }
  const chips = engines.map((engine, index) => {
    const input = html("input", {
      type: "checkbox",
      id: `engine-${index}`,
      checked: shown.includes(engine),
      disabled: engine === baseline,
      change: () => flip(engine),
    });
    return html(
      "label",
      { title: input.disabled && "The baseline is always shown" },
      input,
      engineName(engine),
    );
  });
  return engines.length > 1 && group("Engines", "chips", chips);
}

const EVERY_WORKLOAD = { key: "", label: "All workloads" };

/** The one case that the reader has narrowed a view to, if any. */
export const chosenScope = () => cases.find(({ key }) => key === chosen("scope"));

/** @param {Case | undefined} subject */
export const scopeMenu = (subject) =>
  menu("Workload", "scope", [EVERY_WORKLOAD, ...cases], subject ?? EVERY_WORKLOAD);
