// The options of `vmduel bench`, and the configuration that they make.
#pragma once

#include "runner/bench/bench.h"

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

// Reads --on, or for NULL the engines that vms/defaults.ini names for `command`.
bool bench_options_engines(const char *list, const char *command, BenchConfig *config,
                           GError **error);

// Fills in all but the shard. The CPU is -1 unless one was asked for.
bool bench_options_read(char **operands, BenchConfig *config, GError **error);

// The configuration as "settings" in docs/export.md.
json_t *bench_options_settings(const BenchConfig *config);
