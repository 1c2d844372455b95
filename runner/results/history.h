// The parts of a document that come from other runs and tables. They read in the caller's
// transaction, and are shaped as in docs/export.md.
#pragma once

#include "runner/results/stored_run.h"

json_t *history_of_run(Store *store, const StoredRun *run);
// Sets the document's "history", and adds to its "blobs".
void history_add(json_t *document, Store *store, const StoredRun *run);
json_t *history_curves(Store *store, int64_t run);
json_t *history_latest_breakeven(Store *store, const StoredRun *run);
