// Spreads tasks over processes, for work that threads cannot share: an instrumented VM has one
// probe.
#pragma once

#include <glib.h>
#include <stdbool.h>

// It can pass nothing on but what it writes to `result`, which starts as zeros.
typedef void ForkedTask(unsigned index, void *result, const void *context);

typedef struct {
    ForkedTask *task;
    const void *context;
    unsigned count;
    size_t result_size;
    const char *activity; // for the progress bar, which advances by 1 for each task
} ForkedWork;

// Runs the task for each index below the count, on every core. Gives the results, for the caller to
// free. The caller has no other threads.
void *forked_run(const ForkedWork *work, GError **error);
