// How two runs differ in all but their results. Both are shaped as in docs/compare.md.
#pragma once

#include "runner/results/run_pair.h"

// Settings, hosts, engines and cases.
json_t *setup_changes(const RunPair *runs);

// The rows of each ISA that was edited. It reads in the caller's transaction, and keeps what it
// has worked out in `memo`, an object, for the next pair of runs.
json_t *setup_isa_edits(const RunPair *runs, Store *store, json_t *memo);
