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

// A metric is a counter of counts.h, an event of perf, the time, or the time over one of those.
typedef struct {
    const char *key;  // in the exports and in --metrics
    const char *noun; // in a sentence
    bool is_timed;    // any other metric is the same in every round
    size_t counter;   // its offset in a CellRecord, or 0
    const char *event;
} MetricRow;

extern const MetricRow metric_table[METRIC_COUNT];

// A bit for each Metric.
typedef unsigned MetricSet;
enum { ALL_METRICS = (1 << METRIC_COUNT) - 1 };

#define EACH_METRIC(metric, set)                                                                   \
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)                                       \
        if ((set) >> metric & 1)

// What the run's engines are ranked by.
static inline Metric metric_of_run(const StoredRun *run) {
    return run->rounds ? METRIC_TIME : METRIC_STEPS;
}

// The cell's own figure; NaN if it has none, or is NULL. A time is the median of the trials.
double metric_figure(Metric metric, const StoredCell *cell);

// The cell must have no gap in the metric.
double metric_logarithm(Metric metric, const StoredCell *cell, size_t round);

// A reason why a cell can be in no ratio.
typedef struct {
    // A word or two, to stand where the figure would: "failed", and "baseline failed".
    const char *reason, *baseline_reason;
    int weight; // of several reasons, the heaviest says the most
} Gap;

// NULL if the cell has the metric.
const Gap *metric_gap(Metric metric, const StoredCell *cell);
