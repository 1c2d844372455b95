// The figures of earlier runs that may be plotted beside those of the last.
#pragma once

#include "runner/results/changes.h"

// `runs` holds StoredRuns, oldest first, and `history` an object for each, whose "cells" this sets.
// Gives, for each metric, sentences on what was left out.
json_t *trend_add_cells(json_t *history, Comparer *comparer, const GPtrArray *runs);
