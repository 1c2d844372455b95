// The options of `vmduel bench`, and the plan that they make.
#pragma once

#include "runner/bench/plan.h"
#include "runner/fields.h"

typedef struct {
    char *engines, *baseline, *trials, *executions, *pause, *timeout, *input, *events;
    gboolean quick;
    char *cpu, *seed, *shard, *note, *html;
    gboolean resume, list;
} BenchOptions;

extern BenchOptions bench_given;
extern const GOptionEntry bench_options[];

// The words that define the experiment, from "bench" on, in one fixed order. They leave out where
// and when it runs, so they are the same for all of its shards.
json_t *bench_options_arguments(char **operands);

// Reads --shard. Without it both numbers are 0.
bool bench_options_shard(unsigned *shard, unsigned *shards, GError **error);

// Fills in all but the shard. The CPU is -1 unless one was asked for.
bool bench_options_plan(char **operands, Plan *plan, GError **error);

// The plan as "settings" in docs/export.md.
json_t *bench_options_settings(const Plan *plan);
