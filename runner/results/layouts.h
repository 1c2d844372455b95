// Trials that ran the same layout of a VM share its luck, so together they are one observation.
#pragma once

#include "runner/results/stored_run.h"

// A division of a run's rounds into groups that have no layout in common.
typedef struct RoundGroups RoundGroups;

// Each round begins in a group of its own.
RoundGroups *round_groups_new(size_t rounds);
void round_groups_free(RoundGroups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RoundGroups, round_groups_free)

// Joins the rounds in which the cell ran the same layout.
void round_groups_join(RoundGroups *groups, const StoredCell *cell);

// Takes a value for each round, and appends the median of each group to `observations`, an array
// of doubles. Gives the number of groups.
size_t round_groups_observe(const RoundGroups *groups, const double *values, GArray *observations);

// The log time of each layout that a cell ran, as doubles. The cell must be ok.
GArray *layouts_log_times(const StoredCell *cell);
