// Times our engines and their peers on one workload, in interleaved rounds.
#pragma once

#include "runner/measure/subject.h"
#include "vms/engine/engine.h"

// One of our engines, a WebAssembly interpreter or, with neither, the workload's Lua reference.
typedef struct {
    char *name;
    Engine *engine;
    GArray *layouts; // the engine's, from layouts_draw()
    GStrv command;
} Contender;

typedef struct {
    const GArray *contenders; // at least one is an engine of ours
    unsigned rounds, executions;
    uint32_t seed; // of the order in each round
    GBytes *input; // for a workload that makes none; may be NULL
} RaceRules;

// Gives each contender's time in each round, as nanoseconds[contender * rounds + round]. That is
// NaN for Lua if the workload has no reference. A wrong output is an error.
bool race_run(const RaceRules *rules, Workload *workload, const WorkloadCase *which,
              double *nanoseconds, GError **error);
