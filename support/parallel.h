// Spreads tasks over threads.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef bool ParallelTask(unsigned index, void *context, GError **error);

// The cores that the calling thread may run on.
unsigned parallel_cores(void);

// Runs the task for each index below `count`, starting them in order, on at most so many threads.
// The caller's is one of them. Once a task has failed, no other starts.
bool parallel_run_on(unsigned threads, ParallelTask *task, unsigned count, void *context,
                     GError **error);

// The same on all the cores that this process may have, even if the caller is pinned to one.
bool parallel_run(ParallelTask *task, unsigned count, void *context, GError **error);
