// Measured event counts, through `perf stat`.
#pragma once

#include <glib.h>
#include <stdbool.h>

// The descriptors that perf and the worker under it start with: the ends of two pipes, and a file
// that keeps the worker's messages apart from perf's.
enum {
    PERF_TAKES_COMMANDS = 3,
    WORKER_COMMANDS,
    WORKER_TAKES_ANSWERS,
    PERF_ANSWERS,
    WORKER_MESSAGES
};

// In the worker: starts or stops the counters, and waits until perf has done so.
bool perf_switch(bool on);

// One line of perf's report. Its text is interned.
typedef struct {
    const char *name, *unit;
    const char *absence;   // "not supported" or "not counted"; NULL if there is a count
    double value, running; // the count, and the share of the time that it had a counter; or NaN
    bool was_narrowed;     // to user space; see events.h
} EventCount;

// Adds to `counts` an EventCount for each name in perf's report on `events`.
void perf_parse(const char *report, const char *events, GPtrArray *counts);

// An event that is not among `counts` has the absence "unknown".
const EventCount *perf_find(const GPtrArray *counts, const char *name);

// What perf wrote when it failed, without its usage and its chatter. The caller frees it.
char *perf_complaint(const char *report);
