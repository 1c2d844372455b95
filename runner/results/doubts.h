// Reasons to distrust a run, as arrays of sentences.
#pragma once

#include "runner/results/stored_run.h"

// The cases in which ISAs at one optimiser level made different guest calls, loads or stores.
json_t *doubts_unfair(const StoredRun *run);

// Shards that are missing, unfinished or unlike the others.
json_t *doubts_incomplete(const StoredRun *run);

// Those two, in that order, and then every other reason.
json_t *doubts_all(const StoredRun *run);
