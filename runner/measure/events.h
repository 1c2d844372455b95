// perf's syntax for lists of events, and the names that their counts go by, which are interned.
#pragma once

#include <glib.h>
#include <stdbool.h>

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
