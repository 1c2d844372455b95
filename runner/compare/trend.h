// The figures of earlier runs that may be plotted beside those of the last.
#pragma once

#include "runner/compare/comparison.h"

// For each metric, the earlier runs' numbers, in a Group for each set of cells and reason.
typedef struct {
    GPtrArray *left_out[METRIC_COUNT];
} Trend;

Trend trend_start(void);
void trend_clear(Trend *trend);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trend, trend_clear)

// Add the runs from the newest to the oldest, each matched with the last. Gives a new array with a
// CellChange for each of the last run's cells.
GPtrArray *trend_add(Trend *trend, const RunMatch *runs);

// Why the earlier run's figure is not plotted, or NULL. How the last run fared does not matter.
const char *trend_gap(const CellChange *cell, Metric metric);

// A new list of sentences on what was left out.
GPtrArray *trend_omissions(const Trend *trend, Metric metric);
