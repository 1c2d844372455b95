// The life of a run in the store. A run has one shard unless --shard splits it; each shard is
// measured by one process at a time, on one host. All of this works in the caller's transaction.
#pragma once

#include "runner/store/store.h"

typedef struct {
    int64_t run, shard;
} ShardKey;

// The run that the user's text names, or the latest for NULL. If there is none, the
// transaction fails.
int64_t runs_find(Store *store, const char *text);

// Stores a run like `run`, a row of `runs`, with no shards and no note yet. Gives its number.
int64_t runs_add(Store *store, const json_t *run);

// Starts a shard that this process owns. `host` gives the columns of `hosts` that describe the
// machine. Its run is not final until experiment_settle.
ShardKey runs_start(Store *store, const json_t *run, int64_t shard, const json_t *host,
                    uint32_t seed);
void runs_finish(Store *store, ShardKey key);

// Removes the shard, and its run too unless `keep_run` is set or it has others. Gives whether the
// run went.
bool runs_discard(Store *store, ShardKey key, bool keep_run);

// Whether the process that owns this row of `hosts` is still alive on this machine.
bool runs_is_live(const json_t *host);
void runs_take_over(Store *store, ShardKey key);

void runs_set_note(Store *store, int64_t run, const char *note);
// Appends what the run's note does not say yet, after a semicolon.
void runs_add_note(Store *store, int64_t run, const char *note);

ShardKey runs_key(const json_t *row);
// A new row that holds the key.
json_t *runs_new_row(ShardKey key);
