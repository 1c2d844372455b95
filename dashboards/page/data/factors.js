// Chooses, from the routes between engines, the pairs that show what each change is worth.

import { engineNamed, routeOf } from "./run.js";

/** @import {Engine} from "./run.js" */
/** @import {Factor, Leg} from "./types.js" */
/** @typedef {Omit<Leg, "from" | "to"> & {from: Engine, to: Engine}} Change */

/** @type {Record<Factor, string>} */
export const FACTORS = {
  machine: "machine",
  dispatch: "dispatch",
  fusion: "fusion",
  checks: "memory checks",
  tos: "stack caching",
  values: "value model",
  level: "optimiser",
  compiler: "host compiler",
};

/** @type {(from: Engine, to: Engine) => Change[]} */
export const changesBetween = (from, to) =>
  routeOf(from, to).legs.map((leg) => ({
    ...leg,
    from: engineNamed(leg.from) ?? from,
    to: engineNamed(leg.to) ?? to,
  }));

/** @type {(a: Change, b: Change) => boolean} */
export const isSamePair = (a, b) =>
  (a.from === b.from && a.to === b.to) || (a.from === b.to && a.to === b.from);

/**
 * For each factor, an engine against the first that differs from it in that alone. Then whatever
 * else lies on the way from the baseline, so that every engine is in some pair.
 * @param {Engine[]} engines
 * @param {Engine} baseline
 */
export function experiments(engines, baseline) {
  const single = engines.flatMap((to, index) =>
    Object.keys(FACTORS).flatMap((factor) => {
      const from = engines
        .slice(0, index)
        .find((earlier) => routeOf(earlier, to).changes.join() === factor);
      return from ? changesBetween(from, to) : [];
    }),
  );
  const all = [...single, ...engines.flatMap((to) => changesBetween(baseline, to))];
  return all.filter((pair, index) => all.findIndex((other) => isSamePair(pair, other)) === index);
}
