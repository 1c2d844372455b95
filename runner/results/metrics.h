// What engines are compared by, and why a cell may lack it.
#pragma once

#include "runner/results/stored_run.h"

typedef enum {
    METRIC_CODE_BYTES,
    METRIC_STEPS,
    METRIC_TIME,
    METRIC_TIME_PER_STEP,
    METRIC_BRANCH_MISSES,
    METRIC_ITTAGE,
    METRIC_BTB,
    METRIC_COUNT
} Metric;

const char *metric_key(Metric metric); // as in docs/export.md

// Any other metric is the same in every round.
bool metric_is_timed(Metric metric);

// The cell must have no gap in the metric.
double metric_logarithm(Metric metric, const StoredCell *cell, size_t round);

// Of several reasons, the one that comes later here says more.
typedef enum { GAP_NONE, GAP_NOT_RUN, GAP_FAILED, GAP_NO_BYTECODE, GAP_NOT_MEASURED, GAP_ZERO } Gap;

// Why the cell can be in no ratio of this metric.
Gap metric_gap(Metric metric, const StoredCell *cell);

// A word or two, to stand where the figure would: "failed", or "baseline failed".
const char *gap_reason(Gap gap, bool is_the_baselines);

// The processor's count of the cell's branch misses, or NaN.
double cell_branch_misses(const StoredCell *cell);
