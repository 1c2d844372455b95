// Which shards make one run. Those of one experiment have the same version of vmduel, the same
// schedule, and the same engines, programs and inputs, whichever shard measured them.
// All of this works in the caller's transaction.
#pragma once

#include "runner/store/runs.h"

// A shard starts in the run that its command suggests, before anything is loaded. This moves it,
// if need be, to a run whose other shards loaded the same `content`: a hash of every shard's
// engines and cases.
void experiment_settle(Store *store, HostRecord *host, const char *content);

// A stored shard, with all that tells which experiment it is a part of.
typedef struct {
    Store *store;
    HostRecord *host;
    RunRecord *run;
    GPtrArray *engines; // of EngineRecord
} Shard;

// Every Shard of the store, by run and number.
GPtrArray *experiment_list_shards(Store *store);

// Whether the two may be joined.
bool experiment_is_same(const Shard *a, const Shard *b);

// Why two experiments that were started by the same command are not one, such as "the description
// of r32 differs". NULL if they are equal, or their commands differ.
const char *experiment_difference(const Shard *a, const Shard *b);

typedef struct {
    int64_t run;
    unsigned added; // the shards that were copied now
} MergedRun;

// Takes everything from `sources`, an array of Store, or nothing. A shard that `target` has already
// is passed over, unless this copy got further; its note is kept either way. Gives a MergedRun for
// each run that the sources have a part in.
GPtrArray *merge_stores(Store *target, GPtrArray *sources, GError **error);
