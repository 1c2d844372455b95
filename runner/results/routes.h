// Splits the distance between two engines into the changes that lead from one to the other.
#pragma once

#include "runner/results/stored_run.h"

typedef struct Routes Routes;

// `isas` is as in the full document.
Routes *routes_new(const StoredRun *run, const json_t *isas);
void routes_free(Routes *routes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Routes, routes_free)

// The route from the baseline to each engine, shaped as in docs/export.md.
json_t *routes_from(const Routes *routes, size_t baseline);
