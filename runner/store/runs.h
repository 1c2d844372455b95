// The life of a run in the store. Each of its shards has a HostRecord, and is measured by one
// process at a time. All of this works in the caller's transaction.
#pragma once

#include "runner/store/store.h"

// The run that the user's text names, or the latest for NULL. If there is none, the
// transaction fails.
int64_t runs_find(Store *store, const char *text);
RunRecord *runs_get(Store *store, int64_t id); // NULL if there is none

// Stores a run like `run`, with no shards and no note yet. Gives its number.
int64_t runs_add(Store *store, const RunRecord *run);

// Starts a shard that this process owns. `host` comes with its shard, its seed and the description
// of the machine, and gains the rest. Its run is not final until experiment_settle.
void runs_start(Store *store, const RunRecord *run, HostRecord *host);
void runs_finish(Store *store, HostRecord *host);

// Removes the shard, and its run too unless `keep_run` is set or it has others. Gives whether the
// run went.
bool runs_discard(Store *store, const HostRecord *host, bool keep_run);

// Whether the process that owns the shard is still alive on this machine.
bool runs_is_live(const HostRecord *host);
void runs_take_over(Store *store, HostRecord *host);

void runs_set_note(Store *store, int64_t run, const char *note);
// Appends what the run's note does not say yet, after a semicolon.
void runs_add_note(Store *store, int64_t run, const char *note);
