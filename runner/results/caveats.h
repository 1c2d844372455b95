// Reasons to distrust a run: the "doubts" of an export. Each is a new list of sentences.
#pragma once

#include "runner/results/stored_run.h"

// The cases in which ISAs at one optimiser level made different guest calls, loads or stores.
GPtrArray *caveats_unfair(const StoredRun *run);

// Shards that are missing, unfinished or unlike the others.
GPtrArray *caveats_incomplete(const StoredRun *run);

// Those two, in that order, and then every other reason.
GPtrArray *caveats_all(const StoredRun *run);
