// The parts of the exported document that the page reads. docs/export.md defines them.

/**
 * @typedef {{value: number, low?: number | null, high?: number | null, verdict?: string | null}} Ratio
 * @typedef {{low: number | null, high: number | null}} Range
 * @typedef {Ratio & {workloads: number, wins: number, losses: number, min: number, max: number, across: Range | null}} Mean
 * @typedef {"time" | "time_per_step" | "steps" | "code_bytes" | "branch_misses" | "ittage" | "btb"} MeanKey
 * @typedef {{engine: string} & Record<MeanKey, Mean | null>} Summary
 * @typedef {"work" | "movement" | "control"} Role
 * @typedef {{workload: string, case: string}} CaseName
 * @typedef {{trials: number, executions: number | null, quick: boolean, training: string[] | null}} Settings
 */

/**
 * @typedef {object} RunEngine
 * @property {string} name
 * @property {string} kind
 * @property {string | null} family
 * @property {string | null} dispatch
 * @property {string | null} fusion
 * @property {string | null} checks
 * @property {string | null} level
 * @property {string | null} compiler
 * @property {string | null} flags
 * @property {string | null} description
 */

/**
 * @typedef {object} RunCase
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
 * @property {string} core_kind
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
 * @property {string[]} doubts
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
 * @property {number | null} compile_ns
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
 * @property {number} prepare_ns
 * @property {number} rows_per_second
 * @property {number | null} steps_per_row
 * @property {string | null} against
 * @property {number | null} predicted_rows
 * @property {number | null} observed_rows
 * @property {{rows: number, total_ns: number}[]} points
 */

/**
 * @typedef {CaseName & Pick<Result, "engine" | "code_bytes" | "steps" | "time_ns"> & {change: Ratio | null}} PastCell
 *
 * @typedef {object} PastRun
 * @property {number} id
 * @property {string} started
 * @property {string | null} note
 * @property {string} command
 * @property {boolean} complete
 * @property {string | null} processor
 * @property {{what: string, before: string | null, after: string | null}[]} changes
 * @property {PastCell[]} cells
 */

/**
 * @typedef {object} Exported
 * @property {Run} run
 * @property {Result[]} results
 * @property {Record<string, {ratios: (Ratio | null)[], summary: Summary[]}>} baselines
 * @property {Record<string, Isa>} isas
 * @property {Record<string, string>} blobs
 * @property {PastRun[]} history
 * @property {{run: number, started: string, processor: string, breakeven: Evaluation[]} | null} latest_breakeven
 */

export {};
