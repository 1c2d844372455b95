// Geometric means over a run's workloads, each with what it covers. Workloads weigh the same, and
// the cases of one share its weight.
#pragma once

#include "runner/results/ratios.h"

// It is partial if it lacks a case that some engine finished.
Ratio mean_of(Pairing pairing);

// The mean over just the cases that have a ratio in `scope`. The pairing must have them all.
Ratio mean_within(Pairing pairing, Pairing scope);

// How the workloads of a mean differ among themselves.
typedef struct {
    int64_t workloads;
    // Those below and above the baseline; for a time, clearly so. ABSENT with too few trials.
    int64_t wins, losses;
    double least, most;
    Interval across; // with the workloads as the observations
} Spread;

// The mean must exist.
Spread spread_of(Pairing pairing);
