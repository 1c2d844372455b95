// One run against another, shaped as "changes" and "cells" of the history in docs/export.md.
#pragma once

#include "runner/results/stored_run.h"

// How the set-up differs.
json_t *changes_in_setup(const StoredRun *before, const StoredRun *after);

// A cell that both runs have, under the same names.
typedef struct {
    size_t case_index, engine; // in the later run
    const StoredCell *before, *after;
    json_t *change; // the ratio of the times; NULL unless both are ok
} CellPair;

// An array of CellPair, in the later run's order.
GArray *changes_pair_cells(const StoredRun *before, const StoredRun *after);
