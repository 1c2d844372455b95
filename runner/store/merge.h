// Copies runs between databases, joining the shards of one experiment into one run.
#pragma once

#include "runner/store/store.h"

// Takes everything from `sources`, an array of Store, or nothing. A shard that `target` has already
// is passed over, unless this copy got further; its note is kept either way. Gives {"run", "added"}
// for each run that the sources have a part in, where "added" counts the shards that were copied
// now.
json_t *merge_stores(Store *target, GPtrArray *sources, GError **error);
