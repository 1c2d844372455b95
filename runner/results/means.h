// Geometric means over a run's workloads, each with what it covers and what it leaves out.
#pragma once

#include "runner/results/ratios.h"

// Whether any engine finished the case.
bool means_case_is_finished(const StoredRun *run, size_t case_index);

// A mean as in docs/export.md, or null if no case has a ratio.
json_t *means_of(const Pairing *pairing);

// The mean's ratio alone, over just the cases that `scope` has. The pairing must have them all.
json_t *means_within(const Pairing *pairing, const Pairing *scope);

// Every engine's mean of every metric.
json_t *means_summary(const StoredRun *run, size_t baseline);
