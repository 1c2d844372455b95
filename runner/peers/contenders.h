// Times our engines and their peers on one case, in interleaved rounds.
#pragma once

#include "runner/bench/bench.h"
#include "runner/statistics/statistics.h"

// The speed of one contender over the baseline, by the statistics that `vmduel bench` uses.
typedef struct {
    unsigned rounds;
    RoundGroups *groups;
    GArray *log_speeds; // for each case, one for each round
    GArray *weights;    // for each case
    double weight;      // their sum
} Speedup;

// The layouts are from layouts_draw(), or NULL for a contender that has none. The result
// lives until the process ends.
Speedup speedup_new(unsigned rounds, const GArray *baseline_layouts, const GArray *layouts);

// Adds one case's times, by round, with its weight in the mean. Gives the speed on that case, whose
// value is NaN if either did not run.
Interval speedup_add(Speedup *speedup, const double *baseline_ns, const double *own_ns,
                     double weight);

// The geometric mean of the speeds.
Interval speedup_mean(const Speedup *speedup);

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
