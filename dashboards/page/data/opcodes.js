// Pools an engine's per-row counts over several cases.

import { group, sum } from "d3";
import { subjectsOf } from "./coverage.js";
import { meanOf, resultOf } from "./run.js";

/** @import {Case, Engine} from "./run.js" */
/** @import {IsaRow} from "./types.js" */

/**
 * @typedef {object} RowUse
 * @property {IsaRow} row
 * @property {number} executions
 * @property {number} share of the instructions executed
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
    return { workload: subject.workload, ran, saved, total, unfused: total + sum(saved.values()) };
  });
  if (!engine.isa || counted.length === 0) return [];

  const workloads = [...group(counted, (cell) => cell.workload).values()];
  /** @param {(cell: (typeof counted)[number]) => number} share */
  const average = (share) =>
    sum(workloads, (cells) => sum(cells, share) / cells.length) / workloads.length;
  return engine.isa.rows.map((row) => ({
    row,
    executions: sum(counted, (cell) => cell.ran.get(row.name)),
    share: average((cell) => (cell.ran.get(row.name) ?? 0) / cell.total),
    saved: sum(counted, (cell) => cell.saved.get(row.name)),
    savedShare: average((cell) => (cell.saved.get(row.name) ?? 0) / cell.unfused),
  }));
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
