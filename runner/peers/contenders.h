// Times our engines and their peers on one case, in interleaved rounds.
#pragma once

#include "runner/bench/bench.h"
#include "runner/peers/speedup.h"

// One of our engines, a WebAssembly interpreter or, with neither, the workload's Lua reference.
typedef struct {
    const char *name;
    const BenchEngine *engine;
    GStrv command;
    double *times;   // in each round of the latest case; NaN for Lua if the workload has none
    Speedup speedup; // over the first contender
} Contender;

// Fills in each Contender's times. At least one is an engine of ours. `input`, which may be NULL,
// is for a workload that makes none. A wrong output is an error.
bool contenders_time(const GPtrArray *contenders, const BenchConfig *config, Workload *workload,
                     const WorkloadCase *which, GBytes *input, GError **error);

// A subject that is built for WebAssembly, to be timed on an interpreter from another project.
typedef struct WasmProgram WasmProgram;

// Each run of the result will time `executions` executions, and expect this output.
WasmProgram *wasm_build(const Subject *subject, GBytes *expected, unsigned executions,
                        GError **error);
void wasm_free(WasmProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WasmProgram, wasm_free)

// Runs `command` with the module's path added, and fills in a time for each execution.
bool wasm_time(const WasmProgram *program, const char *const *command, double *nanoseconds,
               GError **error);
