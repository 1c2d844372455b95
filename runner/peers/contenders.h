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
