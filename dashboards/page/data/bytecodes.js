// Groups the engines that run the same bytecode, whose instructions are counted alike.

import { greatest, groups, sum } from "d3";
import { subjectsOf } from "./coverage.js";
import { ratioOf, resultOf } from "./run.js";

/** @import {Case, Engine} from "./run.js" */

/**
 * One engine for each distinct bytecode: the one that finished most cases. Dispatch, checks and the
 * host compiler do not change the bytecode. Every other engine is absent, with a reason.
 * @param {Engine[]} engines
 * @param {Case} [subject] none stands for all
 */
export function distinctBytecodes(engines, subject) {
  /** @param {Engine} engine */
  const finished = (engine) =>
    sum(subjectsOf(subject), (one) => Number(resultOf(one, engine)?.status === "ok"));

  const absent = engines.flatMap((engine) => {
    const steps = engine.isa ? ratioOf("steps", subject, engine, engine) : "no bytecode";
    return typeof steps === "string" ? { engine, reason: steps } : [];
  });
  const counted = engines.filter((engine) => absent.every((other) => other.engine !== engine));
  const alike = groups(
    counted,
    ({ description, fusion, level }) => `${description} ${fusion} ${level}`,
  );
  const machines = alike.map(([, twins]) => {
    const best = greatest(twins, finished) ?? twins[0];
    for (const engine of twins)
      if (engine !== best) absent.push({ engine, reason: `the same bytecode as ${best.label}` });
    return best;
  });
  return { machines, absent };
}
