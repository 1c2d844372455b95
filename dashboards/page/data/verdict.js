// Says who won, by how much and how surely, from measured times alone.

import { max } from "d3";
import { list, plural, span, times } from "./format.js";
import { valueOf, METRICS } from "./metrics.js";
import { cases, engines, hostOf, meanOf } from "./run.js";

/** @import {Engine} from "./run.js" */
/** @import {Mean} from "./types.js" */

/** @param {Engine[]} group the cases that all of them finished */
const finishedBy = (...group) =>
  cases.filter((subject) =>
    group.every((engine) => valueOf(METRICS.time, subject, engine) !== null),
  );

/** @param {Mean} mean */
const isClear = (mean) => mean.verdict === "faster" || mean.verdict === "slower";

/**
 * The engines that finished most cases, fastest first. One that failed its hardest program would
 * otherwise gain by it.
 */
function ranking() {
  const most = max(engines, (engine) => finishedBy(engine).length);
  const able = engines.filter((engine) => most && finishedBy(engine).length === most);
  const time = (/** @type {Engine} */ engine) => meanOf("time", engine, able[0])?.value ?? Infinity;
  return able.toSorted((a, b) => time(a) - time(b));
}

/** @param {Engine[]} group */
function scope(...group) {
  const subjects = finishedBy(...group);
  const programs = [...new Set(subjects.map((subject) => subject.workload))];
  const processors = new Set(
    subjects.map((subject) => hostOf(subject)?.processor ?? "an unknown processor"),
  );
  const these =
    programs.length === 1
      ? `this one program (${programs[0]})`
      : `these ${programs.length} programs`;
  return `This speaks only of ${these}, on ${list([...processors])}, with untagged 32-bit values.`;
}

/** @type {(winner: Engine, rival: Engine, lead: Mean, isFastest: boolean) => string} */
function headline(winner, rival, lead, isFastest) {
  const margin = `${times(lead.value)} as fast as ${rival.name}`;
  const interval = `(95% interval ${span(lead, " to ")})`;
  if (lead.low == null)
    return `${winner.name} ran ${margin}, with too few trials to say how surely.`;
  if (!isClear(lead)) return `No clear difference: ${winner.name} ran ${margin} ${interval}.`;
  if (lead.value < 1)
    return `${winner.name} finished more cases, but ran only ${margin} ${interval}.`;
  return `${winner.name} ${isFastest ? "is fastest: it runs" : "runs"} ${margin} ${interval}.`;
}

/** @type {(rival: Engine, lead: Mean) => string} */
function breadth(rival, { workloads, losses, min, max: most }) {
  if (workloads < 2) return "";
  const range = `from ${times(min)} to ${times(most)}`;
  return `It is clearly ahead of ${rival.name} on ${losses} of ${plural(workloads, "program")}; the ratios range ${range}.`;
}

/** @type {(runnerUp: Engine, lead: Mean) => string} */
function closest(runnerUp, lead) {
  const margin =
    lead.low == null ? times(lead.value) : `${times(lead.value)} (${span(lead, " to ")})`;
  return isClear(lead)
    ? `Its lead over the next, ${runnerUp.name}, is ${margin}.`
    : `Between it and ${runnerUp.name} there is no clear difference: ${margin}.`;
}

/**
 * @param {Engine} baseline
 * @returns {{headline: string, detail?: string, scope?: string}}
 */
export function verdict(baseline) {
  const ranked = ranking();
  const [winner, runnerUp] = ranked;
  if (!winner) return { headline: "No verdict: no engine finished a program." };

  // A rival's time over the winner's is the winner's speed over the rival's.
  const leadOver = (/** @type {Engine | undefined} */ other) =>
    other && other !== winner ? meanOf("time", other, winner) : null;
  const rival = [baseline, ...ranked, ...engines].find(leadOver);
  const lead = leadOver(rival);
  if (!rival || !lead)
    return {
      headline: `${winner.name} has no other engine to be compared with.`,
      scope: scope(winner),
    };

  const nextLead = leadOver(runnerUp);
  const unranked = engines.filter((engine) => !ranked.includes(engine)).map(({ name }) => name);
  const detail = [
    breadth(rival, lead),
    nextLead && runnerUp !== rival && closest(runnerUp, nextLead),
    unranked.length > 0 && `Not ranked, having finished fewer cases: ${list(unranked)}.`,
  ];
  const isFastest = nextLead !== null && isClear(nextLead);
  return {
    headline: headline(winner, rival, lead, isFastest),
    detail: detail.filter(Boolean).join(" "),
    scope: scope(winner, rival),
  };
}
