// A run as it was read from the store: its rows, and its cells as a matrix.
#pragma once

#include "runner/store/store.h"

typedef struct {
    json_t *row;       // of `cells`; NULL if it has none
    json_t *trials;    // rows of `trials`, by round
    double *log_times; // one for each of the run's rounds; NULL unless the cell is ok
} StoredCell;

typedef struct {
    int64_t id;
    json_t *row;         // of `run_list`
    json_t *hosts;       // by shard
    json_t *engines;     // as the first shard has them, without the control
    json_t *cases;       // each with its right "output_hash", if some engine gave it
    bool engines_differ; // between the shards
    size_t case_count, engine_count, rounds;
    StoredCell *cells;
} StoredRun;

typedef enum {
    LOAD_TIMES, // enough to compare sizes, steps and times
    LOAD_EVERYTHING,
} LoadDepth;

// Reads in the caller's transaction. If that has failed, the run is empty.
StoredRun *stored_run_load(Store *store, int64_t id, LoadDepth depth);
void stored_run_free(StoredRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoredRun, stored_run_free)

// Engine `engine_count` is the control: the first engine again, to measure the noise.
const StoredCell *stored_run_cell(const StoredRun *run, size_t case_index, size_t engine);

// The host of a row of the run's cases or engines.
const json_t *stored_run_host(const StoredRun *run, const json_t *row);

// An engine's "name" is its label. origins.h has the name as it was typed.
const char *stored_run_engine_name(const StoredRun *run, size_t engine);

// The engine with this label, or else the one that was typed so; `engine_count` if there is none.
size_t stored_run_find_engine(const StoredRun *run, const char *name);

// Names the case as messages do: "maze/large". The caller frees it.
char *stored_run_case_label(const StoredRun *run, size_t case_index);

// A new object with the case's "workload" and "case".
json_t *stored_run_case_key(const StoredRun *run, size_t case_index);

json_t *stored_run_missing_shards(const StoredRun *run);
