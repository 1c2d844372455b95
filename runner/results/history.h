// The earlier runs of the database, set beside one run and beside each other.
#pragma once

#include "runner/results/stored_run.h"

// Sets the document's "history" and "trend", and adds to its "blobs", as docs/compare.md says. It
// reads in the caller's transaction.
void history_add(json_t *document, Store *store, const StoredRun *run);
