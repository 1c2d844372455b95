// Trials that ran the same layout of a VM share its luck, so together they are one observation.
#pragma once

#include "runner/statistics/statistics.h"

#include <glib.h>

// A division of a run's rounds into groups that have no layout in common.
typedef struct {
    size_t rounds;
    size_t first[]; // for each round, the first round of its group
} RoundGroups;

// Each round begins in a group of its own.
RoundGroups *round_groups_new(size_t rounds);
void round_groups_free(RoundGroups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RoundGroups, round_groups_free)

// Joins the rounds in which an engine ran the same layout. An engine with only one, such as `tree`,
// joins none: its layout is a fixed part of it, and no sample.
void round_groups_join_layouts(RoundGroups *groups, const unsigned *layouts);

// Takes a value for each round, and appends the median of each group to `observations`, an array
// of doubles. Gives the number of groups.
size_t round_groups_observe(const RoundGroups *groups, const double *values, GArray *observations);

// statistics_trimmed_sum, with the groups as its observations. Each series has a value for each
// round.
Interval round_groups_estimate(const RoundGroups *groups, const double *values,
                               const double *weights, size_t series_count);
