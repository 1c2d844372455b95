// The ratios published in "VM Showdown: Redux", rebased to the reader's baseline.

import { csvParseRows, mean, zip } from "d3";
import published from "./study.csv";

/** @import {Case, Engine} from "./run.js" */
/** @import {MeanKey} from "./types.js" */

export const STUDY = "“VM Showdown: Redux”";

// The first line is the credit. csvParse would need eval, which the page forbids.
const [, columns, ...records] = csvParseRows(published);
/** @type {Record<string, string>[]} */
const rows = records.map((record) => Object.fromEntries(zip(columns, record)));
const machines = columns.slice(3);

/** @param {number[]} values */
const geometricMean = (values) => Math.exp(mean(values, (value) => Math.log(value)) ?? NaN);

/**
 * The study's machine of the same name; all of them were run by a switch, on plain values in memory.
 * @param {Engine} engine
 */
export const counterpart = (engine) =>
  machines.find(
    (name) =>
      engine.dispatch === "switch" &&
      !engine.stack_caching &&
      !engine.value_model &&
      engine.given.split(":")[0].replace(/-study$/, "") === name,
  );

/** @param {MeanKey} metric */
export const isPublished = (metric) => rows.some((row) => row.metric === metric);

/**
 * The study's cases count alike, unless one has our case's name.
 * @param {MeanKey} metric
 * @param {{workload: string, case?: string}} subject
 * @param {Engine} engine
 * @param {Engine} baseline
 */
export function studyRatio(metric, subject, engine, baseline) {
  const [machine, base] = [counterpart(engine), counterpart(baseline)];
  const all = rows.filter((row) => row.metric === metric && row.workload === subject.workload);
  if (!machine || !base || machine === base || all.length === 0) return undefined;
  const named = all.filter((row) => row.case === subject.case);
  return geometricMean((named.length > 0 ? named : all).map((row) => +row[machine] / +row[base]));
}

/**
 * Its mean over the same workloads as ours, if it has them all.
 * @type {(metric: MeanKey, subjects: Case[], engine: Engine, baseline: Engine) => number | undefined}
 */
export function studyMean(metric, subjects, engine, baseline) {
  const workloads = [...new Set(subjects.map((subject) => subject.workload))];
  const ratios = workloads.map((workload) => studyRatio(metric, { workload }, engine, baseline));
  return ratios.length > 0 && ratios.every((value) => value !== undefined)
    ? geometricMean(ratios)
    : undefined;
}
