// A run's engines against each other. Every result is new JSON, shaped as in docs/export.md.
#pragma once

#include "runner/results/statistics.h"
#include "runner/results/stored_run.h"

json_t *interval_to_json(Interval interval);
json_t *ratio_to_json(Interval ratio); // with its verdict

// The interval of a cell's own time, or null.
json_t *ratios_time_of_cell(const StoredCell *cell);

// One case's time against the baseline's, or null.
json_t *ratios_of_cell(const StoredRun *run, size_t case_index, size_t engine, size_t baseline);

// The geometric means of every engine.
json_t *ratios_summary(const StoredRun *run, size_t baseline);

// The first engine against its control, or null.
json_t *ratios_noise_floor(const StoredRun *run);

// The processor's count of the cell's branch misses, or NaN.
double cell_branch_misses(const StoredCell *cell);
