// Spreads tasks over processes, for work that threads cannot share: an instrumented VM has one
// probe.
#pragma once

#include <glib.h>
#include <stdbool.h>

// It can pass nothing on but what it writes to `result`, which starts as zeros.
typedef void ForkedTask(unsigned index, void *result, const void *context);

// Runs the task for each index below `count`, on every core. Gives the results, each of `size`
// bytes, for the caller to free. The caller has no other threads.
void *forked_run(ForkedTask *task, unsigned count, size_t size, const void *context,
                 GError **error);
