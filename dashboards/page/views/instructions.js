// Which instructions ran, what each fusion saved, and which never ran.

import { range, sort, sum } from "d3";
import { barPanels } from "../charts/ratios.js";
import { distinctBytecodes } from "../data/bytecodes.js";
import { absenceNotes, gapNotes, subjectsOf } from "../data/coverage.js";
import { list, percent, plural } from "../data/format.js";
import { ROW_KINDS, usageOf, usageTitle } from "../data/opcodes.js";
import { chosen } from "../ui/address.js";
import { toggle, toolbar } from "../ui/controls.js";
import { html, remark, section } from "../ui/dom.js";
import { figure } from "../ui/figure.js";
import { engineName } from "../ui/table.js";

/** @import {RowUse, Usage} from "../data/opcodes.js" */
/** @import {Case, Engine} from "../data/run.js" */

const LEADING_ROWS = 10;
const PANEL_ROWS = 36; // as many as a printed page holds

/**
 * The use of each distinct bytecode, and what a figure of it must say of itself.
 * @param {Engine[]} engines
 * @param {Case} [subject]
 */
function survey(engines, subject) {
  const { machines, absent } = distinctBytecodes(engines, subject);
  const usages = machines.map((engine) => usageOf(engine, subject));
  const subjects = subjectsOf(subject);
  const pooled = subjects.length > 1 ? " Every workload weighs the same." : "";
  return {
    usages,
    absent,
    subjects,
    pooled,
    gaps: gapNotes(usages.flatMap(({ mean }) => mean ?? [])),
  };
}

/**
 * Each operation of an escape row stands apart, as if it were a row.
 * @param {Usage} usage
 * @returns {Usage}
 */
const byOperation = (usage) => ({
  ...usage,
  uses: usage.uses.flatMap((use) =>
    use.operations.length === 0
      ? use
      : use.operations.map(({ name, ...own }) => ({ ...use, ...own, row: { ...use.row, name } })),
  ),
});

/**
 * Panels for each engine, with its rows of the greatest share.
 * @param {Usage[]} usages
 * @param {"share" | "savedShare"} key
 * @param {(uses: RowUse[]) => string} subtitle
 */
function leaders(usages, key, subtitle) {
  const limit = chosen("rows") === null ? LEADING_ROWS : Infinity;
  const panels = usages.flatMap((usage) => {
    const ranked = sort(
      usage.uses.filter((use) => use[key] > 0),
      (use) => -use[key],
    );
    const bars = ranked.slice(0, limit).map(({ row, [key]: value }) => {
      const { colour } = usage.engine;
      const label = row.replaces > 0 && !row.mined ? `${row.name} (by hand)` : row.name;
      const parts = [{ value, colour, title: `${row.name}: ${row.effect}` }];
      return { label, value, text: percent(value), colour, parts };
    });
    return range(0, bars.length, PANEL_ROWS).map((first) => ({
      title: usageTitle(usage),
      subtitle: first === 0 ? subtitle(ranked) : "continued",
      bars: bars.slice(first, first + PANEL_ROWS),
    }));
  });
  return barPanels(panels, { shared: true }).draw;
}

/** @type {(found: ReturnType<typeof survey>) => Node} */
const opcodeFigure = ({ usages, absent, subjects, pooled, gaps }) =>
  figure({
    name: "opcodes",
    title: "The most executed instructions",
    caption: `Each as a share of the instructions that its engine executed.${pooled}`,
    notes: [...absenceNotes(absent), ...gaps],
    subjects,
    draw: leaders(usages.map(byOperation), "share", (ran) => `${plural(ran.length, "row")} ran`),
    data: usages.map(byOperation).flatMap(({ engine, uses, mean }) =>
      uses.map(({ row, executions, share }) => ({
        engine: engine.name,
        row: row.name,
        executions,
        share,
        coverage: mean?.coverage,
      })),
    ),
  });

/** @type {(engines: Engine[], subject?: Case) => Node} */
function fusionFigure(engines, subject) {
  const direct = engines.filter(({ dispatch }) => dispatch === "direct");
  const { usages, absent, subjects, pooled, gaps } = survey(
    engines.filter((engine) => !direct.includes(engine)),
    subject,
  );
  const unfused = usages.filter(({ uses }) => !uses.some(({ saved }) => saved > 0));
  const notes = absenceNotes([
    ...direct.map((engine) => ({
      engine,
      reason:
        "direct dispatch joins instructions anew as it loads them, so no row has a saving of its own",
    })),
    ...unfused.map(({ engine }) => ({ engine, reason: "no fused row saved a step" })),
    ...absent,
  ]);
  if (unfused.length === usages.length)
    return remark("There are no savings by fusion to show. ", notes);
  return figure({
    name: "fusions",
    title: "What each fusion saved",
    caption: `Dispatches saved by each fused row, as a share of those that there would be without any. Rows were mined, unless they are marked as written by hand.${pooled}`,
    notes: [...notes, ...gaps],
    subjects,
    draw: leaders(
      usages,
      "savedShare",
      (ran) =>
        `${percent(sum(ran, (use) => use.savedShare))} saved by ${plural(ran.length, "fusion")}`,
    ),
    data: usages.flatMap(({ engine, uses, mean }) =>
      uses
        .filter(({ row }) => row.replaces > 0)
        .map(({ row, saved, savedShare }) => ({
          engine: engine.name,
          row: row.name,
          origin: row.mined ? "mined" : "by hand",
          effect: row.effect,
          dispatches_saved: saved,
          share: savedShare,
          coverage: mean?.coverage,
        })),
    ),
  });
}

/** @param {Usage} usage */
function idleRows({ engine, uses, mean }) {
  if (mean?.coverage)
    return html(
      "p",
      { class: "idle" },
      engineName(engine),
      `: unknown, since its counts cover only ${mean.coverage}. Choose a workload to see its own.`,
    );
  const kinds = ROW_KINDS.map(({ noun, has }) => ({
    noun,
    all: uses.filter(({ row }) => has(row)),
  }))
    .filter(({ all }) => all.length > 0)
    .map((kind) => ({ ...kind, idle: kind.all.filter((use) => use.executions === 0) }));
  const counts = kinds.map(
    ({ noun, all, idle }) => `${idle.length} of ${plural(all.length, noun)}`,
  );
  const names = kinds.map(
    ({ noun, idle }) =>
      idle.length > 0 &&
      html(
        "p",
        { class: "tags" },
        html("span", {}, `${noun}s:`),
        idle.map(({ row }) => html("code", { title: row.effect }, row.name)),
      ),
  );
  return html(
    "details",
    { class: "idle", id: `idle-${engine.index}` },
    html("summary", {}, engineName(engine), `: ${list(counts)}`),
    names,
  );
}

/** @type {(engines: Engine[], subject?: Case) => Node[]} */
export function instructionSections(engines, subject) {
  const found = survey(engines, subject);
  if (found.usages.length === 0) return [];
  return [
    section(
      "Instructions",
      toolbar(toggle("Show every row that ran", "rows")),
      opcodeFigure(found),
      fusionFigure(engines, subject),
    ),
    section(
      "Rows that never ran",
      remark(
        `Opcodes that ${subject?.label ?? "these programs"} did not use. `,
        absenceNotes(found.absent),
      ),
      found.usages.map(idleRows),
    ),
  ];
}
