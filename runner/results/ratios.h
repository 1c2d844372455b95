// One engine against another. Every json_t is new, and shaped as in docs/export.md.
#pragma once

#include "runner/results/metrics.h"
#include "runner/statistics/statistics.h"

json_t *interval_to_json(Interval interval);
json_t *ratio_to_json(Interval ratio); // with its verdict

// Two engines on one metric.
typedef struct {
    const StoredRun *run;
    Metric metric;
    size_t engine, baseline;
} Pairing;

// Why the case has no ratio, or NULL if it has one.
const char *pairing_gap(const Pairing *pairing, size_t case_index);

// One case's part in a mean.
typedef struct {
    size_t case_index;
    double weight;
} Term;

// The weighted mean of the terms' log ratios. None of them may have a gap.
Interval pairing_estimate(const Pairing *pairing, const Term *terms, size_t count);

// The ratio that an estimate stands for. Only a timed one has an interval and a verdict.
json_t *pairing_ratio(const Pairing *pairing, Interval estimate);

// The interval of a cell's own time, or null.
json_t *ratios_time_of_cell(const StoredCell *cell);

// One case's time against the baseline's, or null.
json_t *ratios_of_cell(const StoredRun *run, size_t case_index, size_t engine, size_t baseline);

// For every metric, one case's ratio or the reason why it has none.
json_t *ratios_by_metric(const StoredRun *run, size_t case_index, size_t engine, size_t baseline);

// The first engine against its control, or null.
json_t *ratios_noise_floor(const StoredRun *run);
