// Finds the controlled experiments in a run: engines that differ in exactly one thing.

import { groups } from "d3";

/** @import {Engine} from "./run.js" */

/** @type {{key: "machine" | "dispatch" | "fusion" | "checks" | "level" | "compiler", title: string}[]} */
const FACTORS = [
  { key: "machine", title: "Instruction set" },
  { key: "dispatch", title: "Dispatch" },
  { key: "fusion", title: "Fusion" },
  { key: "checks", title: "Memory checks" },
  { key: "level", title: "Optimiser" },
  { key: "compiler", title: "Host compiler" },
];

/**
 * For each factor that varies, the pairs that isolate it. Engines that are otherwise alike are
 * all set against the first of them.
 * @param {Engine[]} engines
 */
export function experiments(engines) {
  const machines = engines.filter((engine) => engine.kind === "bytecode");
  const all = FACTORS.map(({ key, title }) => {
    const others = FACTORS.filter((factor) => factor.key !== key);
    const alike = groups(machines, (engine) =>
      JSON.stringify(others.map((other) => engine[other.key])),
    );
    const pairs = alike.flatMap(([, [from, ...rest]]) =>
      rest.filter((to) => to[key] !== from[key]).map((to) => ({ from, to })),
    );
    return { key, title, pairs };
  });
  return all.filter(({ pairs }) => pairs.length > 0);
}
