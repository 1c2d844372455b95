// Times our engines and their peers on one workload, in interleaved rounds.
#pragma once

#include "runner/measure/subject.h"
#include "vms/engine.h"

// One of our engines, a WebAssembly interpreter or, with neither, the workload's Lua reference.
typedef struct {
    char *name;
    Engine *engine;
    GStrv command;
} Contender;

typedef struct {
    const GArray *contenders;
    unsigned rounds, executions;
    GBytes *input; // for a workload that makes none; may be NULL
} RaceRules;

// Gives each contender's median time, or NaN for Lua if the workload has no reference. A wrong
// output is an error.
bool race_run(const RaceRules *rules, Workload *workload, const WorkloadCase *which,
              double *nanoseconds, GError **error);
