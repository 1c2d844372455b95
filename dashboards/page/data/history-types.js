// The parts of the exported document that History reads. docs/compare.md defines them.

/** @import {CaseName, Ratio} from "./types.js" */

/**
 * @typedef {"time" | "steps" | "code_bytes"} ComparedKey
 * @typedef {"time_ns" | "steps" | "code_bytes"} FigureKey
 * @typedef {{before: string | null, after: string | null}} Texts
 * @typedef {Texts & {what: string}} SetUpChange
 * @typedef {Texts & {change: string, sort: string, name: string}} IsaLine
 * @typedef {{engines: string[], summary: string, lines: IsaLine[]}} IsaEdit
 * @typedef {{before: number | null, after: number | null, ratio: Ratio | null, gap: string | null}} Change
 * @typedef {CaseName & {engine: string} & Record<ComparedKey, Change>} ComparedCell
 * @typedef {Ratio & {coverage: string | null, partial: boolean}} ComparedMean
 * @typedef {{engine: string} & Record<ComparedKey, ComparedMean | null>} ComparedMeans
 * @typedef {CaseName & {engine: string} & Record<FigureKey, number | null>} PastCell
 * @typedef {{older_runs: number, left_out: Record<ComparedKey, string[]>}} Trend
 */

/**
 * @typedef {object} Comparison
 * @property {number} before
 * @property {number} after
 * @property {string[]} findings
 * @property {string[]} gaps
 * @property {SetUpChange[]} setup
 * @property {IsaEdit[]} isas
 * @property {ComparedCell[]} cells
 * @property {ComparedMeans[]} means
 */

/**
 * @typedef {object} PastRun
 * @property {number} id
 * @property {string} started
 * @property {string | null} note
 * @property {string} command
 * @property {boolean} complete
 * @property {number} failed
 * @property {string | null} processor
 * @property {PastCell[]} cells
 * @property {string | null} comparisons
 */

export {};
