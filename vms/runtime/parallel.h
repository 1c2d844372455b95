// Spreads tasks over all the cores that this process may have, even if the caller is pinned to one.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef bool ParallelTask(unsigned index, void *context, GError **error);

// Runs the task for each index below `count`. Once one has failed, no other starts.
bool parallel_run(ParallelTask *task, unsigned count, void *context, GError **error);
