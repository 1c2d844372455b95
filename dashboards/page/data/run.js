// The embedded run, indexed by engine and case. What may be averaged, compared or called faster
// comes decided, for every baseline.

/** @import {CaseName, Exported, MeanKey, Ratio} from "./types.js" */

/** @type {Exported} */
export const exported = JSON.parse(document.getElementById("data")?.textContent ?? "");
export const { run } = exported;

const COLOURS = 20;

/** @param {number} index */
export const colourAt = (index) => `var(--engine-${index % COLOURS})`;

export const engines = run.engines.map((engine, index) => ({
  ...engine,
  index,
  key: engine.name,
  label: engine.name,
  colour: colourAt(index),
  isa: engine.description === null ? undefined : exported.isas[engine.description],
}));

export const cases = run.cases.map((entry) => {
  const key = `${entry.workload}/${entry.case}`;
  const alone = run.cases.filter((other) => other.workload === entry.workload).length === 1;
  return { ...entry, key, label: alone ? entry.workload : key };
});

/** @typedef {(typeof engines)[number]} Engine */
/** @typedef {(typeof cases)[number]} Case */

/** False for a run of `bench --counts`. */
export const isTimed = run.settings?.trials !== 0;

export const hasIntervals = exported.results.some(({ time }) => time?.low != null);

/** @param {string | null} name */
export const engineNamed = (name) => engines.find((engine) => engine.name === name);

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
 * @param {MeanKey} key
 * @param {Engine} engine
 * @param {Engine} baseline
 */
export const meanOf = (key, engine, baseline) =>
  exported.baselines[baseline.name].summary[engine.index][key];

/**
 * The ratio on one case, or without a case the mean. Where there is none, it gives the reason.
 * @type {(key: MeanKey, subject: CaseName | undefined, engine: Engine, baseline: Engine) => Ratio | string}
 */
export function ratioOf(key, subject, engine, baseline) {
  const { cells, summary } = exported.baselines[baseline.name];
  if (subject) return cells[positionOf(subject, engine)][key];
  return summary[engine.index][key] ?? summary[engine.index].missing[key];
}

/** @param {Engine} baseline */
export const verdictOf = (baseline) => exported.baselines[baseline.name].verdict;

/**
 * None, unless the run has several.
 * @param {Engine} baseline
 */
export const groupsOf = (baseline) => exported.baselines[baseline.name].groups;

/** @type {(from: Engine, to: Engine) => import("./types.js").Route} */
export const routeOf = (from, to) => exported.baselines[from.name].routes[to.index];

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
