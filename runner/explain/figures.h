// The columns of a profile, which listings and totals share.
#pragma once

#include "runner/cli/table.h"
#include "runner/explain/explanation.h"

// Without `all`, only executions and time. Neither adds anything if there is no profile.
void figures_add_columns(Table *table, const Explanation *explanation, bool all);
// A NULL `entry` leaves its cells blank.
void figures_add_cells(Table *table, const Explanation *explanation, const ProfileEntry *entry,
                       bool all);
