// The curves of `vmduel breakeven`, shaped as "breakeven" in docs/export.md.
#pragma once

#include "runner/results/stored_run.h"

// Adds to a measured curve what may be said of it. Gives `curve`.
json_t *evaluation_judge(json_t *curve);

json_t *evaluations_of_run(Store *store, int64_t run);

// Those of `run` if it is of that kind, or else of the latest run that has any; or null.
json_t *evaluations_latest(Store *store, const StoredRun *run);
