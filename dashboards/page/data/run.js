// The embedded run, indexed by engine and case. Its statistics come ready-made for every baseline.

import { groups } from "d3";

/** @import {CaseName, Exported, MeanKey} from "./types.js" */

/** @type {Exported} */
export const exported = JSON.parse(document.getElementById("data")?.textContent ?? "");
export const { run } = exported;

const COLOURS = 20;

/** @param {number} index */
export const colourAt = (index) => `var(--engine-${index % COLOURS})`;

export const engines = run.engines.map((engine, index) => ({
  ...engine,
  key: engine.name,
  label: engine.name,
  colour: colourAt(index),
  /** Its name without options, and without the number of a repeat. */
  machine: engine.name.replace(/#\d+$/, "").split(":")[0],
  isa: engine.description === null ? undefined : exported.isas[engine.description],
}));

export const cases = run.cases.map((entry) => {
  const key = `${entry.workload}/${entry.case}`;
  const alone = run.cases.filter((other) => other.workload === entry.workload).length === 1;
  return { ...entry, key, label: alone ? entry.workload : key };
});

/** @typedef {(typeof engines)[number]} Engine */
/** @typedef {(typeof cases)[number]} Case */

/**
 * One engine for each distinct bytecode: dispatch, checks and the host compiler do not change it.
 * @param {Engine[]} some
 */
export const distinctBytecode = (some) =>
  groups(
    some.filter((engine) => engine.isa),
    ({ description, level }) => `${description} ${level}`,
  ).map(([, [first]]) => first);

/** @type {(subject: CaseName, engine: string) => string} */
export const cellKey = (subject, engine) =>
  JSON.stringify([subject.workload, subject.case, engine]);

const positions = new Map(
  exported.results.map((result, index) => [cellKey(result, result.engine), index]),
);

/** @type {(subject: CaseName, engine: Engine) => number} */
const positionOf = (subject, engine) => positions.get(cellKey(subject, engine.name)) ?? -1;

/** @type {(subject: CaseName, engine: Engine) => import("./types.js").Result | undefined} */
export const resultOf = (subject, engine) => exported.results[positionOf(subject, engine)];

/**
 * @param {CaseName} subject
 * @param {Engine} engine
 * @param {Engine} baseline
 */
export const timeRatio = (subject, engine, baseline) =>
  exported.baselines[baseline.name].ratios[positionOf(subject, engine)] ?? null;

/**
 * @param {MeanKey} key
 * @param {Engine} engine
 * @param {Engine} baseline
 */
export const meanOf = (key, engine, baseline) =>
  exported.baselines[baseline.name].summary.find((mean) => mean.engine === engine.name)?.[key] ??
  null;

/** @param {Case} subject */
export const hostOf = (subject) => run.hosts.find((host) => host.id === subject.host);

/** @type {Map<string, Promise<any>>} */
const unpacked = new Map();

/**
 * Sources, pictures and listings stay compressed until a view needs them.
 * @param {string} hash
 */
export function unpack(hash) {
  if (!unpacked.has(hash)) {
    const text = atob(exported.blobs[hash]);
    const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    unpacked.set(hash, new Response(stream).json());
  }
  return /** @type {Promise<any>} */ (unpacked.get(hash));
}
