// The records that the database holds, one type for each table. docs/database.md explains the
// columns. A JSON column holds a list, or a map whose keys are data, such as the names of opcodes.
#pragma once

#include "runner/records/record.h"
#include "vms/interpreter/counts.h"

// A run has one shard unless --shard splits it. Each is measured on one host.
#define SHARD_COLUMNS(X)                                                                           \
    X(run, INTEGER, INTERNAL, "NOT NULL")                                                          \
    X(shard, INTEGER, INTERNAL, "NOT NULL")

#define RUN_COLUMNS(X)                                                                             \
    X(id, INTEGER, INTERNAL, "PRIMARY KEY")                                                        \
    X(kind, TEXT, INTERNAL, "NOT NULL")                                                            \
    X(version, TEXT, INTERNAL, "NOT NULL")                                                         \
    X(command, TEXT, INTERNAL, "NOT NULL")                                                         \
    X(arguments, JSON, INTERNAL, "")                                                               \
    X(settings, JSON, INTERNAL, "")                                                                \
    X(baseline, TEXT, INTERNAL, "")                                                                \
    X(shards, INTEGER, INTERNAL, "NOT NULL")                                                       \
    X(note, TEXT, INTERNAL, "NOT NULL")
DECLARE_RECORD(RunRecord, run_type, RUN_COLUMNS)

#define HOST_COLUMNS(X)                                                                            \
    X(run, INTEGER, INTERNAL, "NOT NULL REFERENCES runs")                                          \
    X(shard, INTEGER, EXPORTED, "NOT NULL")                                                        \
    X(uuid, TEXT, INTERNAL, "NOT NULL UNIQUE")                                                     \
    X(started, TEXT, INTERNAL, "NOT NULL")                                                         \
    X(finished, TEXT, INTERNAL, "")                                                                \
    X(owner, TEXT, INTERNAL, "")                                                                   \
    X(seed, INTEGER, EXPORTED, "NOT NULL")                                                         \
    X(folder, TEXT, INTERNAL, "")                                                                  \
    X(name, TEXT, EXPORTED, "")                                                                    \
    X(processor, TEXT, EXPORTED, "")                                                               \
    X(system, TEXT, EXPORTED, "")                                                                  \
    X(cpu, INTEGER, EXPORTED, "")                                                                  \
    X(core_kind, TEXT, EXPORTED, "")                                                               \
    X(no_counters, TEXT, EXPORTED, "")                                                             \
    X(facts, JSON, EXPORTED, "")
DECLARE_RECORD(HostRecord, host_type, HOST_COLUMNS)

#define ENGINE_COLUMNS(X)                                                                          \
    SHARD_COLUMNS(X)                                                                               \
    X(engine_id, INTEGER, INTERNAL, "NOT NULL")                                                    \
    X(name, TEXT, EXPORTED, "NOT NULL")                                                            \
    X(is_control, INTEGER, INTERNAL, "NOT NULL")                                                   \
    X(kind, TEXT, EXPORTED, "")                                                                    \
    X(isa, TEXT, EXPORTED, "")                                                                     \
    X(family, TEXT, EXPORTED, "")                                                                  \
    X(dispatch, TEXT, EXPORTED, "")                                                                \
    X(fusion, TEXT, EXPORTED, "")                                                                  \
    X(checks, TEXT, EXPORTED, "")                                                                  \
    X(level, TEXT, EXPORTED, "")                                                                   \
    X(compiler, TEXT, EXPORTED, "")                                                                \
    X(flags, TEXT, EXPORTED, "")                                                                   \
    X(description, TEXT, EXPORTED, "REFERENCES isas")                                              \
    X(version, TEXT, EXPORTED, "")                                                                 \
    X(training, TEXT, EXPORTED, "")                                                                \
    X(stack_caching, TEXT, EXPORTED, "") /* null for the default, as is the next */                \
    X(value_model, TEXT, EXPORTED, "")
DECLARE_RECORD(EngineRecord, engine_type, ENGINE_COLUMNS)

#define CASE_COLUMNS(X)                                                                            \
    SHARD_COLUMNS(X)                                                                               \
    X(case_id, INTEGER, INTERNAL, "NOT NULL")                                                      \
    X(workload, TEXT, INTERNAL, "NOT NULL")                                                        \
    X(name, TEXT, INTERNAL, "NOT NULL")                                                            \
    X(about, TEXT, EXPORTED, "")                                                                   \
    X(memory_bytes, INTEGER, EXPORTED, "")                                                         \
    X(input_bytes, INTEGER, EXPORTED, "")                                                          \
    X(source_hash, TEXT, EXPORTED, "")                                                             \
    X(script_hash, TEXT, EXPORTED, "")                                                             \
    X(input_hash, TEXT, EXPORTED, "")                                                              \
    X(checked_against, TEXT, EXPORTED, "")                                                         \
    X(source, TEXT, INTERNAL, "REFERENCES blobs")                                                  \
    X(picture, TEXT, INTERNAL, "REFERENCES blobs")                                                 \
    X(arguments, JSON, EXPORTED, "")                                                               \
    X(compiler, TEXT, EXPORTED, "")                                                                \
    X(packages, TEXT, EXPORTED, "")                                                                \
    X(workload_group, TEXT, INTERNAL, "")
DECLARE_RECORD(CaseRecord, case_type, CASE_COLUMNS)

// Among a list's columns, X##_COUNTS is the member `counts`, with a column for each counter.
#define RECORD_MEMBER_COUNTS Counts counts;
#define RECORD_COLUMN_COUNTS COUNTERS(COUNTER_COLUMN)
#define COUNTER_COLUMN(name, ...)                                                                  \
    {#name, COLUMN_INTEGER, INTERNAL, "", offsetof(This, counts.name)},

// A cell is one case on one engine. Its status is one of these two, or else says why it failed.
#define CELL_INCOMPLETE "incomplete"
#define CELL_OK "ok"
// clang-format off: it would join the line of the counts to the next
#define CELL_COLUMNS(X)                                                                            \
    SHARD_COLUMNS(X)                                                                               \
    X(case_id, INTEGER, INTERNAL, "NOT NULL")                                                      \
    X(engine_id, INTEGER, INTERNAL, "NOT NULL")                                                    \
    X(status, TEXT, INTERNAL, "NOT NULL")                                                          \
    X(output_hash, TEXT, INTERNAL, "")                                                             \
    X(executions, INTEGER, INTERNAL, "")                                                           \
    X(repeats, INTEGER, INTERNAL, "")                                                              \
    X(trial_ns, INTEGER, INTERNAL, "")                                                             \
    X(time_ns, INTEGER, INTERNAL, "")                                                              \
    X(compile_ns, INTEGER, INTERNAL, "")                                                           \
    X##_COUNTS                                                                                     \
    X(listing, TEXT, INTERNAL, "REFERENCES blobs")                                                 \
    X(counters, JSON, INTERNAL, "") /* perf's events */                                            \
    X(opcodes, JSON, INTERNAL, "")                                                                 \
    X(fusions, JSON, INTERNAL, "")                                                                 \
    X(startup_ns, INTEGER, INTERNAL, "")                                                           \
    X(first_ns, INTEGER, INTERNAL, "")
// clang-format on
DECLARE_RECORD(CellRecord, cell_type, CELL_COLUMNS)

// A trial is one cell's executions in one fresh process.
#define TRIAL_COLUMNS(X)                                                                           \
    SHARD_COLUMNS(X)                                                                               \
    X(case_id, INTEGER, INTERNAL, "NOT NULL")                                                      \
    X(engine_id, INTEGER, INTERNAL, "NOT NULL")                                                    \
    X(round, INTEGER, EXPORTED, "NOT NULL")                                                        \
    X(place, INTEGER, EXPORTED, "NOT NULL")                                                        \
    X(layout, INTEGER, EXPORTED, "NOT NULL")                                                       \
    X(repeats, INTEGER, EXPORTED, "NOT NULL")                                                      \
    X(compile_ns, INTEGER, EXPORTED, "NOT NULL")                                                   \
    X(time_ns, INTEGER, EXPORTED, "NOT NULL")                                                      \
    X(off_cpu, REAL, EXPORTED, "")                                                                 \
    X(executions, JSON, EXPORTED, "NOT NULL")                                                      \
    X(startup_ns, INTEGER, EXPORTED, "")                                                           \
    X(first_ns, INTEGER, EXPORTED, "")
DECLARE_RECORD(TrialRecord, trial_type, TRIAL_COLUMNS)

#define CURVE_COLUMNS(X)                                                                           \
    SHARD_COLUMNS(X)                                                                               \
    X(curve_id, INTEGER, INTERNAL, "NOT NULL")                                                     \
    X(curve, JSON, INTERNAL, "NOT NULL")
DECLARE_RECORD(CurveRecord, curve_type, CURVE_COLUMNS)

#define ISA_COLUMNS(X)                                                                             \
    X(hash, TEXT, EXPORTED, "PRIMARY KEY")                                                         \
    X(name, TEXT, EXPORTED, "")                                                                    \
    X(about, TEXT, EXPORTED, "")                                                                   \
    X(family, TEXT, EXPORTED, "")                                                                  \
    X(unit_bits, INTEGER, EXPORTED, "")                                                            \
    X(opcode_bits, INTEGER, EXPORTED, "")                                                          \
    X(registers, INTEGER, EXPORTED, "")                                                            \
    X(opcodes_used, INTEGER, EXPORTED, "")                                                         \
    X(text, TEXT, EXPORTED, "NOT NULL")                                                            \
    X(mined_text, TEXT, EXPORTED, "NOT NULL")                                                      \
    X(rows, JSON, EXPORTED, "NOT NULL")
DECLARE_RECORD(IsaRecord, isa_type, ISA_COLUMNS)

// Adds each counter to `object` under its key in an export. Without `counts` they are all null.
void counts_export(json_t *object, const Counts *counts);
