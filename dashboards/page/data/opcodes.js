// Pools an engine's per-row counts over several cases.

import { group, groups, sum } from "d3";
import { subjectsOf } from "./coverage.js";
import { meanOf, resultOf } from "./run.js";

/** @import {Case, Engine} from "./run.js" */
/** @import {IsaRow} from "./types.js" */

/**
 * @typedef {object} RowUse
 * @property {IsaRow} row
 * @property {number} executions
 * @property {number} share of the instructions executed
 * @property {{name: string, executions: number, share: number}[]} operations of an escape row
 * @property {number} saved dispatches
 * @property {number} savedShare of the dispatches that there would be without any fused row
 */

/** @typedef {{engine: Engine, uses: RowUse[], mean: import("./types.js").Ratio | null}} Usage */

/** @type {{noun: string, has: (row: IsaRow) => boolean}[]} */
export const ROW_KINDS = [
  { noun: "base row", has: (row) => row.replaces === 0 },
  { noun: "hand-written fused row", has: (row) => row.replaces > 0 && !row.mined },
  { noun: "mined row", has: (row) => row.mined },
];

/** @param {string} key of `opcodes`: a row's name, and after an escape row's its operation */
const rowOf = (key) => key.split(" ")[0];

/**
 * In the shares workloads weigh the same, so the longest does not drown the others.
 * @param {Engine} engine
 * @param {Case[]} subjects
 * @returns {RowUse[]}
 */
function rowUses(engine, subjects) {
  const counted = subjects.flatMap((subject) => {
    const { opcodes, fusions } = resultOf(subject, engine) ?? {};
    if (!opcodes) return [];
    const [ran, saved] = [opcodes, fusions ?? {}].map((counts) => new Map(Object.entries(counts)));
    const total = sum(ran.values());
    const escaped = sum(ran, ([key, executions]) => (key === rowOf(key) ? 0 : executions));
    const unfused = total + escaped + sum(saved.values());
    return { workload: subject.workload, ran, saved, total, unfused };
  });
  if (!engine.isa || counted.length === 0) return [];

  const workloads = [...group(counted, (cell) => cell.workload).values()];
  /** @param {(cell: (typeof counted)[number]) => number} share */
  const average = (share) =>
    sum(workloads, (cells) => sum(cells, share) / cells.length) / workloads.length;
  const keys = new Map(groups(new Set(counted.flatMap(({ ran }) => [...ran.keys()])), rowOf));
  /** @param {string} name */
  const useOf = (name) => ({
    name,
    executions: sum(counted, (cell) => cell.ran.get(name)),
    share: average((cell) => (cell.ran.get(name) ?? 0) / cell.total),
  });
  return engine.isa.rows.map((row) => {
    const parts = (keys.get(row.name) ?? []).map(useOf);
    return {
      row,
      executions: sum(parts, (part) => part.executions),
      share: sum(parts, (part) => part.share),
      operations: parts.filter(({ name }) => name !== row.name),
      saved: sum(counted, (cell) => cell.saved.get(row.name)),
      savedShare: average((cell) => (cell.saved.get(row.name) ?? 0) / cell.unfused),
    };
  });
}

/**
 * The use of every row of the engine's ISA. Over all cases it covers what its `mean` of steps does,
 * and only if that leaves nothing out can a row be said never to have run.
 * @param {Engine} engine
 * @param {Case} [subject] none stands for all
 * @returns {Usage}
 */
export const usageOf = (engine, subject) => ({
  engine,
  uses: rowUses(engine, subjectsOf(subject)),
  mean: subject ? null : meanOf("steps", engine, engine),
});

/** @param {Usage} usage */
export const usageTitle = ({ engine, mean }) =>
  mean?.coverage ? `${engine.label} (${mean.coverage})` : engine.label;
