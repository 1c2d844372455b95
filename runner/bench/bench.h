// The stages of a bench run. Each takes up where the store says that it stands, and commits as it
// goes, so a resumed run takes the same path as a new one.
#pragma once

#include "runner/bench/counter_plan.h"
#include "runner/bench/matrix.h"
#include "runner/cli/progress.h"
#include "runner/measure/job.h"
#include "runner/store/runs.h"

typedef struct {
    const Plan *plan;
    Matrix *matrix;
    CounterPlan *counters;
    Store *store;
    ShardKey key;
} Bench;

// Stores the matrix or, if the shard has one, checks that it is the same. Fills in each case's
// cells.
bool bench_record(const Bench *bench, GError **error);

// The untimed passes: builds the VMs, checks each output, counts, and sizes the trials.
bool bench_check(const Bench *bench, GError **error);

// The timed rounds, then the counters. Finishes the shard.
bool bench_time(const Bench *bench, GError **error);
