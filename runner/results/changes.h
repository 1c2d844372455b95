// One run against another. `compare`, its gate and the report's History all show this document,
// which docs/compare.md describes.
#pragma once

#include "runner/results/run_pair.h"

// Runs are compared in code size, steps and time, which are the first metrics.
enum { COMPARED_METRICS = METRIC_TIME + 1, ALL_COMPARED = (1 << COMPARED_METRICS) - 1 };

// A bit for each Metric.
typedef unsigned MetricSet;

// Remembers what one pair of runs can spare the next. It reads in the caller's transaction.
typedef struct Comparer Comparer;

Comparer *comparer_new(Store *store, MetricSet metrics);
void comparer_free(Comparer *comparer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparer, comparer_free)

json_t *changes_between(Comparer *comparer, const RunPair *runs);

// One of its "cells".
json_t *changes_of_cell(Comparer *comparer, const RunPair *runs, Counterparts cases,
                        Counterparts engines);

// The column of `cells` that holds a compared metric.
const char *changes_column(Metric metric);
