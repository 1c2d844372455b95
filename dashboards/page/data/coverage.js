// Puts into words what a chart covers, and what it leaves out.

import { groups } from "d3";
import { list, plural } from "./format.js";
import { cases, hasIntervals, run } from "./run.js";

/** @import {Case, Engine} from "./run.js" */
/** @import {Gap, Ratio} from "./types.js" */

const workloadCount = new Set(cases.map(({ workload }) => workload)).size;

export const WORKLOADS = plural(workloadCount, "workload") + (run.covers ? ` (${run.covers})` : "");
export const MEANS = `Geometric means over ${WORKLOADS}`;
export const WHISKERS = hasIntervals ? " Whiskers are 95% intervals." : "";

/** @param {Case | undefined} subject none stands for all */
export const subjectsOf = (subject) => (subject ? [subject] : cases);

/** @param {Gap} gap */
const labelOf = (gap) =>
  cases.find((subject) => subject.workload === gap.workload && subject.case === gap.case)?.label;

/**
 * A sentence that names the gaps in these means, if they have any.
 * @param {(Ratio | string)[]} means
 */
export function gapNotes(means) {
  const gaps = means.flatMap((mean) => (typeof mean === "string" ? [] : (mean.gaps ?? [])));
  const phrases = groups(gaps, labelOf, (gap) => gap.reason).flatMap(([label, reasons]) =>
    reasons.map(([reason, alike]) => {
      const engines = new Set(alike.map((gap) => gap.engine));
      return `${label} on ${list([...engines], Infinity)} (${reason})`;
    }),
  );
  return phrases.length > 0 ? [`Left out of the means: ${phrases.join("; ")}.`] : [];
}

/**
 * A sentence that names the engines that a chart lacks, if it lacks any.
 * @param {{engine: Engine, reason: string}[]} absent
 */
export function absenceNotes(absent) {
  const phrases = groups(absent, ({ reason }) => reason).map(([reason, alike]) => {
    const names = alike.map(({ engine }) => engine.label);
    return `${list(names, Infinity)} (${reason})`;
  });
  return phrases.length > 0 ? [`Not shown: ${phrases.join("; ")}.`] : [];
}
