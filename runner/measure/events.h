// perf's syntax for lists of events, and the names that their counts go by.
#pragma once

#include <glib.h>
#include <stdbool.h>

// User space only, so that the figures are the same with and without privilege.
#define EVENT_BRANCH_MISSES "branch-misses:u"
#define EVENTS_DEFAULT                                                                             \
    "cycles:u,instructions:u,branches:u," EVENT_BRANCH_MISSES ",L1-icache-load-misses:u"

// Splits a list at its commas, but not at those within a {group} or a pmu/terms/.
GStrv events_split(const char *list);

// Names the lines of perf's report on a list after the events that were asked for. perf's own names
// will not do: they lose the modifier of a cache event or a group, and gain the kind of core on a
// hybrid processor.
typedef struct EventNamer EventNamer;
EventNamer *event_namer_new(const char *list);
void event_namer_free(EventNamer *namer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EventNamer, event_namer_free)

// Takes the lines in their order. Without privilege perf narrows an event to user space; the name
// then has the modifier "u" too.
char *event_namer_next(EventNamer *namer, const char *reported, bool *was_narrowed);

// Whether perf works the event out for the whole process, whenever the counters are on or off.
bool event_ignores_switch(const char *name);

// The key of the event's count in a cell. The default events go without their ":u", so those same
// events without a modifier are spelt out as ":ukh". One key never stands for two things.
char *event_key(const char *name);
