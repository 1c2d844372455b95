// Ratios with their verdicts, and how one engine of a run is set against another.
#pragma once

#include "runner/results/metrics.h"
#include "runner/statistics/statistics.h"

typedef enum {
    VERDICT_NONE,
    VERDICT_BASELINE,
    VERDICT_INCOMPLETE, // of a partial mean
    // Of a time:
    VERDICT_FASTER,
    VERDICT_SLOWER,
    VERDICT_UNCLEAR,
    VERDICT_TOO_FEW_TRIALS,
    // Of an exact figure, between two runs:
    VERDICT_LOWER,
    VERDICT_HIGHER,
    VERDICT_SAME,
} Verdict;

const char *verdict_name(Verdict verdict); // as in docs/export.md; NULL for VERDICT_NONE

// The ratio of two cells, or the geometric mean of such ratios.
typedef struct {
    Interval interval; // only a time has bounds
    Verdict verdict;
    const char *gap; // why there is no ratio, or NULL if there is one

    // Only a mean has these.
    size_t cases;
    const char *coverage; // such as "2 of 3"; NULL if it covers everything
    // Whether it lacks a case through a failure. That would flatter whichever side failed, so the
    // mean must not be called faster or slower, nor set against other means.
    bool is_partial;
} Ratio;

Ratio ratio_missing(const char *gap);
Ratio ratio_of_times(Interval logarithm); // faster or slower only if the interval excludes 1

// Two engines on one metric.
typedef struct {
    const StoredRun *run;
    Metric metric;
    const StoredEngine *engine, *baseline;
} Pairing;

// Why the case has no ratio, or NULL if it has one.
const char *pairing_gap(Pairing pairing, const StoredCase *which);

// One case's part in a mean.
typedef struct {
    const StoredCase *which;
    double weight;
} WeightedCase;

// The weighted mean of the terms' log ratios. None of them may have a gap.
Interval pairing_estimate(Pairing pairing, const WeightedCase *terms, size_t count);

// The ratio that an estimate stands for.
Ratio pairing_ratio(Pairing pairing, Interval estimate);

Ratio ratio_of_cell(const StoredRun *run, Metric metric, const StoredCell *cell,
                    const StoredEngine *baseline);

// The A/A test: the control against the first engine, on one case and on them all.
Ratio ratio_of_control(const StoredRun *run, const StoredCase *which);
NoiseFloor noise_floor_of(const StoredRun *run);

// Joins the rounds in which the cell ran the same layout.
void cell_join_rounds(const StoredCell *cell, RoundGroups *groups);

// The logarithm of the cell's own time. The cell must have no gap in it.
Interval cell_log_time(const StoredCell *cell);
