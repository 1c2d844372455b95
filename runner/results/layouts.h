// The layouts that a stored cell ran.
#pragma once

#include "runner/results/stored_run.h"
#include "runner/statistics/round_groups.h"

void round_groups_join(RoundGroups *groups, const StoredCell *cell);

// The log time of each layout that a cell ran, as doubles. The cell must be ok.
GArray *layouts_log_times(const StoredCell *cell);
