// The speed of one contender over the baseline, by the statistics that `vmduel bench` uses.
#pragma once

#include "runner/statistics/statistics.h"

#include <glib.h>

typedef struct {
    unsigned rounds;
    RoundGroups *groups;
    GArray *log_speeds; // for each case, one for each round
    GArray *weights;    // for each case
    double weight;      // their sum
} Speedup;

// The layouts are from layouts_draw(), or NULL for a contender that has none.
Speedup speedup_new(unsigned rounds, const GArray *baseline_layouts, const GArray *layouts);
void speedup_clear(Speedup *speedup);

// Adds one case's times, by round, with its weight in the mean. Gives the speed on that case, whose
// value is NaN if either did not run.
Interval speedup_add(Speedup *speedup, const double *baseline_ns, const double *own_ns,
                     double weight);

// The geometric mean of the speeds.
Interval speedup_mean(const Speedup *speedup);
