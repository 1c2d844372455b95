// Which shards make one run. Those of one experiment have the same version of vmduel, the same
// schedule, and the same engines, programs and inputs, whichever shard measured them.
// All of this works in the caller's transaction.
#pragma once

#include "runner/store/runs.h"

// A shard starts in the run that its command suggests, before anything is loaded. This moves it,
// if need be, to a run whose other shards loaded the same `content`: a hash of every shard's
// engines and cases.
void experiment_settle(Store *store, ShardKey *key, const char *content);

// A stored shard's experiment. Two are equal as JSON just if their shards may be joined. `shard`
// has its columns of `hosts` and `runs`.
json_t *experiment_of_shard(Store *store, const json_t *shard);

// Why two experiments that were started by the same command are not one, such as "the description
// of r32 differs". NULL if they are equal, or their commands differ. The caller frees it.
char *experiment_difference(Store *store, const json_t *shard, const json_t *other);
