// Stores what `vmduel breakeven` measures, as a run like any other. Each call commits.
#pragma once

#include "runner/store/store.h"

// Records this machine and the command, and gives the run's number, or 0. `note` may be NULL.
int64_t store_begin_breakeven(Store *store, const char *command, const char *note, uint32_t seed,
                              GError **error);

// One evaluator on one expression: an element of "breakeven" in docs/export.md, kept as it is.
bool store_add_breakeven(Store *store, int64_t run, const json_t *curve, GError **error);

// Until this is called, the run shows as incomplete.
bool store_finish_breakeven(Store *store, int64_t run, GError **error);
