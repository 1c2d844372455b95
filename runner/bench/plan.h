// What a bench run is to measure, and how.
#pragma once

#include "vms/engine/engine.h"

typedef struct {
    const char *const *workloads; // as given, perhaps with "all"; none for the study's
    char **engines;
    const EngineSettings *settings;
    const char *input;  // a file, or NULL
    const char *events; // for perf, beside the default ones; or NULL
    bool quick;
    unsigned trials;
    unsigned executions; // 0: as many as fill a trial
    double pause, timeout;
    unsigned shard, shards;
    uint32_t seed;
    int cpu;
} Plan;
