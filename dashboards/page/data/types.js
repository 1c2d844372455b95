// The parts of the exported document that the page reads. docs/export.md defines them.

/**
 * @typedef {{value: number, low?: number | null, high?: number | null, verdict?: string | null} & Partial<Coverage>} Ratio
 * @typedef {{coverage: string | null, partial: boolean, gaps: Gap[]}} Coverage
 * @typedef {CaseName & {engine: string, reason: string}} Gap
 * @typedef {{low: number | null, high: number | null}} Range
 * @typedef {Ratio & {workloads: number, wins: number | null, losses: number | null, min: number, max: number, across: Range | null}} Mean
 * @typedef {"time" | "time_per_step" | "steps" | "code_bytes" | "branch_misses" | "ittage" | "btb"} MeanKey
 * @typedef {{engine: string, missing: Record<MeanKey, string>} & Record<MeanKey, Mean | null>} Summary
 * @typedef {"work" | "movement" | "control"} Role
 * @typedef {"tag_tests" | "references_taken" | "references_dropped" | "allocations"} ValueCount
 * @typedef {{workload: string, case: string}} CaseName
 * @typedef {{label: string, points: {value: number, engine: string}[]}} SweptCurve
 * @typedef {{option: string, values: number[], curves: SweptCurve[]}} Sweep
 * @typedef {{trials: number, executions: number | null, quick: boolean, training: string[] | null}} Settings
 */

/**
 * @typedef {object} RunEngine
 * @property {string} name
 * @property {string} given
 * @property {string} kind
 * @property {string | null} family
 * @property {string | null} dispatch
 * @property {string | null} fusion
 * @property {string | null} checks
 * @property {string | null} stack_caching
 * @property {string | null} value_model
 * @property {string | null} level
 * @property {string | null} compiler
 * @property {string | null} version
 * @property {string | null} flags
 * @property {string | null} description
 * @property {string | null} training
 */

/**
 * @typedef {object} RunCase
 * @property {string} group
 * @property {string | null} compiler
 * @property {string | null} packages
 * @property {string} workload
 * @property {string} case
 * @property {string | null} about
 * @property {number} host
 * @property {number | null} memory_bytes
 * @property {number | null} input_bytes
 * @property {string | null} source_hash
 * @property {string | null} checked_against
 * @property {string | null} source
 * @property {string | null} picture
 */

/**
 * @typedef {object} Host
 * @property {number} id
 * @property {number} shard
 * @property {string} name
 * @property {string} processor
 * @property {string} system
 * @property {number | null} cpu
 * @property {string | null} core_kind
 * @property {{name: string, value: string, problem: string | null, remedy: string | null}[]} facts
 */

/**
 * @typedef {object} Run
 * @property {number} id
 * @property {"bench" | "breakeven"} kind
 * @property {string} started
 * @property {boolean} complete
 * @property {string | null} note
 * @property {string} version
 * @property {number} seed
 * @property {string} command
 * @property {Settings | null} settings
 * @property {string} baseline
 * @property {RunEngine[]} engines
 * @property {RunCase[]} cases
 * @property {Host[]} hosts
 * @property {{engine: string, typical: number, worst: number} | null} noise_floor
 * @property {string | null} covers
 * @property {Group[]} groups
 * @property {string[]} doubts
 * @property {Sweep | null} sweep
 */

/**
 * @typedef {object} Result
 * @property {string} workload
 * @property {string} case
 * @property {string} engine
 * @property {string} status
 * @property {number | null} code_bytes
 * @property {number | null} loaded_bytes
 * @property {number | null} steps
 * @property {Record<Role, number> | null} steps_by_role
 * @property {number | null} calls
 * @property {number | null} loads
 * @property {number | null} stores
 * @property {number | null} tag_tests
 * @property {number | null} references_taken
 * @property {number | null} references_dropped
 * @property {number | null} allocations
 * @property {number | null} compile_ns
 * @property {number | null} startup_ns
 * @property {number | null} first_ns
 * @property {number | null} time_ns
 * @property {Ratio | null} time
 * @property {number | null} branch_misses
 * @property {Record<string, {value: number, unit: string, running: number}> | null} counters
 * @property {{btb: number, ittage: number} | null} modelled_misses
 * @property {{btb: number, ittage: number} | null} modelled_branch_misses
 * @property {Record<string, number> | null} opcodes
 * @property {Record<string, number> | null} fusions
 * @property {{round: number, layout: number, time_ns: number, executions: number[]}[] | null} samples
 * @property {string | null} listing
 */

/**
 * @typedef {object} IsaRow
 * @property {string} name
 * @property {string} operands
 * @property {string} effect
 * @property {string} encoding
 * @property {Role} role
 * @property {number} opcode
 * @property {number} opcodes
 * @property {number} replaces
 * @property {boolean} mined
 */

/**
 * @typedef {object} Isa
 * @property {string} name
 * @property {string | null} about
 * @property {string} family
 * @property {string | null} mined_text
 * @property {number} unit_bits
 * @property {number} opcode_bits
 * @property {number} registers
 * @property {number} opcodes_used
 * @property {string} text
 * @property {IsaRow[]} rows
 */

/**
 * @typedef {object} Evaluation
 * @property {number} nodes
 * @property {string} expression
 * @property {string} evaluator
 * @property {string | null} engine
 * @property {boolean} adapts
 * @property {number} prepare_ns
 * @property {number} rows_per_second
 * @property {number | null} steps_per_row
 * @property {string | null} against
 * @property {number | null} predicted_rows
 * @property {number | null} observed_rows
 * @property {string | null} predicted_gap
 * @property {string | null} observed_gap
 * @property {{rows: number, total_ns: number}[]} points
 */

/**
 * @typedef {"machine" | "dispatch" | "fusion" | "checks" | "tos" | "values" | "level" | "compiler"} Factor
 * @typedef {{from: string, to: string, changes: Factor[], time: Ratio | null, command: string | null}} Leg
 * @typedef {{changes: Factor[], legs: Leg[]}} Route
 * @typedef {{name: string, covers: string, summary: Summary[], verdict: Verdict}} Group
 *
 * @typedef {object} Verdict
 * @property {string} headline
 * @property {string | null} detail
 * @property {string | null} scope
 * @property {string[]} ranking
 * @property {string | null} groups
 * @property {string | null} disagreement
 *
 * @typedef {object} Comparisons
 * @property {Record<MeanKey, Ratio | string>[]} cells
 * @property {Summary[]} summary
 * @property {Verdict} verdict
 * @property {Group[]} groups
 * @property {Route[]} routes
 */

/**
 * @typedef {object} Exported
 * @property {Run} run
 * @property {Result[]} results
 * @property {Record<string, Comparisons>} baselines
 * @property {Record<string, Isa>} isas
 * @property {Record<string, string>} blobs
 * @property {import("./history-types.js").PastRun[]} history
 * @property {import("./history-types.js").Trend} trend
 * @property {{run: number, started: string, processor: string, complete: boolean, breakeven: Evaluation[]} | null} latest_breakeven
 */

export {};
