// Which instructions ran, what each fusion saved, and which never ran.

import { sort, sum } from "d3";
import { barPanels } from "../charts/ratios.js";
import { percent, plural } from "../data/format.js";
import { rowUses } from "../data/opcodes.js";
import { chosen } from "../ui/address.js";
import { toggle, toolbar } from "../ui/controls.js";
import { html, remark, section } from "../ui/dom.js";
import { figure } from "../ui/figure.js";
import { engineName } from "../ui/table.js";

/** @import {RowUse} from "../data/opcodes.js" */
/** @import {Case, Engine} from "../data/run.js" */
/** @typedef {{engine: Engine, uses: RowUse[]}} Usage */

const LEADING_ROWS = 10;

/**
 * A panel for each engine, with its rows of the greatest share.
 * @param {Usage[]} usages
 * @param {"share" | "savedShare"} key
 * @param {(uses: RowUse[]) => string} subtitle
 */
function leaders(usages, key, subtitle) {
  const limit = chosen("rows") === null ? LEADING_ROWS : Infinity;
  const panels = usages.map(({ engine, uses }) => {
    const ranked = sort(
      uses.filter((use) => use[key] > 0),
      (use) => -use[key],
    );
    const bars = ranked.slice(0, limit).map(({ row, [key]: value }) => {
      const { colour } = engine;
      const parts = [{ value, colour, title: `${row.name}: ${row.effect}` }];
      return { label: row.name, value, text: percent(value), colour, parts };
    });
    return { title: engine.name, subtitle: subtitle(ranked), bars };
  });
  return barPanels(
    panels.filter(({ bars }) => bars.length > 0),
    { shared: true },
  ).draw;
}

/** @type {(usages: Usage[], pooled: string) => Node} */
const opcodeFigure = (usages, pooled) =>
  figure({
    name: "opcodes",
    title: "The most executed instructions",
    caption: `Each as a share of the instructions that its engine executed.${pooled} Engines that run the same bytecode are shown once.`,
    draw: leaders(usages, "share", (ran) => `${plural(ran.length, "row")} ran`),
    data: usages.flatMap(({ engine, uses }) =>
      uses.map(({ row, executions, share }) => ({
        engine: engine.name,
        row: row.name,
        executions,
        share,
      })),
    ),
  });

/** @type {(usages: Usage[], pooled: string) => Node | false} */
function fusionFigure(usages, pooled) {
  const data = usages.flatMap(({ engine, uses }) =>
    uses
      .filter(({ row }) => row.replaces > 0)
      .map(({ row, saved, savedShare }) => ({
        engine: engine.name,
        row: row.name,
        effect: row.effect,
        dispatches_saved: saved,
        share: savedShare,
      })),
  );
  return (
    data.some(({ share }) => share > 0) &&
    figure({
      name: "fusions",
      title: "What each fusion saved",
      caption: `Dispatches saved by each fused row, as a share of those that there would be without any.${pooled}`,
      draw: leaders(
        usages,
        "savedShare",
        (ran) =>
          `${percent(sum(ran, (use) => use.savedShare))} saved by ${plural(ran.length, "fusion")}`,
      ),
      data,
    })
  );
}

/** @param {Usage} usage */
function idleRows({ engine, uses }) {
  const kinds = [
    { noun: "base row", all: uses.filter(({ row }) => row.replaces === 0) },
    { noun: "fused row", all: uses.filter(({ row }) => row.replaces > 0) },
  ]
    .filter(({ all }) => all.length > 0)
    .map((kind) => ({ ...kind, idle: kind.all.filter((use) => use.executions === 0) }));
  const counts = kinds.map(
    ({ noun, all, idle }) => `${idle.length} of ${plural(all.length, noun)}`,
  );
  const names = kinds.map(({ idle }) =>
    html(
      "p",
      { class: "tags" },
      idle.map(({ row }) => html("code", { title: row.effect }, row.name)),
    ),
  );
  return html(
    "details",
    { class: "idle" },
    html("summary", {}, engineName(engine), `: ${counts.join(" and ")}`),
    names,
  );
}

/** @type {(machines: Engine[], subjects: Case[]) => Node[]} */
export function instructionSections(machines, subjects) {
  const usages = machines
    .map((engine) => ({ engine, uses: rowUses(engine, subjects) }))
    .filter(({ uses }) => uses.length > 0);
  if (usages.length === 0) return [];
  const pooled = subjects.length > 1 ? " Every workload weighs the same." : "";
  return [
    section(
      "Instructions",

      toolbar(toggle("Show every row that ran", "rows")),
      opcodeFigure(usages, pooled),
      fusionFigure(usages, pooled),
    ),
    section(
      "Rows that never ran",
      remark("Opcodes that these programs did not use."),
      usages.map(idleRows),
    ),
  ];
}
