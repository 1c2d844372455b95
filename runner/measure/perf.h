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
    bool was_narrowed;     // to user space; see events_name_line
} EventCount;

// Adds to `counts` an EventCount for each name in perf's report on `events`.
void perf_parse(const char *report, const char *events, GPtrArray *counts);

// An event that is not among `counts` has the absence "unknown".
const EventCount *perf_find(const GPtrArray *counts, const char *name);

// What perf wrote when it failed, without its usage and its chatter. The caller frees it.
char *perf_complaint(const char *report);

// User space only, so that the figures are the same with and without privilege.
#define EVENT_BRANCH_MISSES "branch-misses:u"
#define EVENTS_DEFAULT                                                                             \
    "cycles:u,instructions:u,branches:u," EVENT_BRANCH_MISSES ",L1-icache-load-misses:u"

// Splits a list at its commas, but not at those within a {group} or a pmu/terms/.
GStrv events_split(const char *list);

// The single events of a list, for events_name_line.
GPtrArray *events_parse(const char *list);

// Names the lines of perf's report, taken in their order, after the events that were `asked` for.
// perf's own names will not do: they lose the modifier of a cache event or a group, and gain the
// kind of core on a hybrid processor. Without privilege perf narrows an event to user space; the
// name then has the modifier "u" too.
const char *events_name_line(GPtrArray *asked, const char *reported, bool *was_narrowed);

// Whether perf works the event out for the whole process, whenever the counters are on or off.
bool event_ignores_switch(const char *name);

// The key of the event's count in a cell. The default events go without their ":u", so those same
// events without a modifier are spelt out as ":ukh". One key never stands for two things.
const char *event_key(const char *name);
