// Copies runs between databases, joining the shards of one experiment into one run.
#pragma once

#include "runner/store/store.h"

typedef struct {
    int64_t run;
    unsigned added; // the shards that were copied now
} MergedRun;

// Takes everything from `sources`, an array of Store, or nothing. A shard that `target` has already
// is passed over, unless this copy got further; its note is kept either way. Gives a MergedRun for
// each run that the sources have a part in.
GPtrArray *merge_stores(Store *target, GPtrArray *sources, GError **error);
