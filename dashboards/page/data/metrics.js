// The metrics: what each is called, where a result keeps it, and how it is written.

import { bytes, count, duration } from "./format.js";
import { exported, isTimed, resultOf } from "./run.js";

/** @import {Case, Engine} from "./run.js" */
/** @import {MeanKey, Ratio, Result} from "./types.js" */

/**
 * @typedef {object} Metric
 * @property {MeanKey} key
 * @property {string} label
 * @property {string} about
 * @property {(result: Result) => number | null | undefined} of
 * @property {(value: number) => string} format
 */

/** @type {Record<MeanKey, Metric>} */
export const METRICS = {
  time: {
    key: "time",
    label: "Time",
    about: "measured, execution only",
    of: (result) => result.time_ns,
    format: duration,
  },
  steps: {
    key: "steps",
    label: "Steps",
    about: "dispatches, counted exactly",
    of: (result) => result.steps,
    format: count,
  },
  code_bytes: {
    key: "code_bytes",
    label: "Code size",
    about: "instructions and function headers",
    of: (result) => result.code_bytes,
    format: bytes,
  },
  time_per_step: {
    key: "time_per_step",
    label: "Time per step",
    about: "the mean cost of one dispatch",
    of: ({ time_ns, steps }) => (time_ns && steps ? time_ns / steps : null),
    format: duration,
  },
  branch_misses: {
    key: "branch_misses",
    label: "Measured mispredictions",
    about: "all branches, by hardware counter",
    of: (result) => result.branch_misses,
    format: count,
  },
  ittage: {
    key: "ittage",
    label: "Modelled mispredictions (ittage)",
    about: "of dispatches, by a model with history",
    of: (result) => result.modelled_misses?.ittage,
    format: count,
  },
  btb: {
    key: "btb",
    label: "Modelled mispredictions (btb)",
    about: "of dispatches, by a last-target model",
    of: (result) => result.modelled_misses?.btb,
    format: count,
  },
};

/** @param {Metric} metric */
export const isRecorded = (metric) => exported.results.some((result) => metric.of(result) != null);

/** What the run's engines are ranked by. */
export const RANKED = isTimed ? METRICS.time : METRICS.steps;

/** The study's four. The model stands in only where nothing was measured, and under its own name. */
export const HEADLINE = [
  METRICS.time,
  METRICS.steps,
  METRICS.code_bytes,
  isRecorded(METRICS.branch_misses) ? METRICS.branch_misses : METRICS.ittage,
];

/** @type {(metric: Metric, subject: Case, engine: Engine) => number | null} */
export function valueOf(metric, subject, engine) {
  const result = resultOf(subject, engine);
  return (result && metric.of(result)) ?? null;
}

/** @type {(ratio: Ratio, divisor: number) => Ratio} */
export const divided = ({ value, low, high }, divisor) => ({
  value: value / divisor,
  low: low == null ? null : low / divisor,
  high: high == null ? null : high / divisor,
});
