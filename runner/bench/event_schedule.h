// Which of perf's events can be counted on the measuring CPU, and in which passes. It finds out by
// trying them in the very way that the passes will count them.
#pragma once

#include "runner/host/facts.h"

// Events that fit the processor's counters together, so that none has to be multiplexed.
typedef struct {
    const char *events; // a list for perf
    GPtrArray *names;   // of the counts that it is to give
} EventPass;

typedef struct {
    GPtrArray *passes;    // of EventPass
    CounterAccess access; // to the default events
    GPtrArray *notes;     // of sentences, on events that are not counted as they were asked for
} EventSchedule;

// `events`, which may be NULL, come on top of the default ones. It is an error if perf refuses
// one of them. SIGPIPE must be ignored. The schedule lives until the process ends.
bool event_schedule_make(EventSchedule *schedule, int cpu, bool with_defaults, const char *events,
                         GError **error);
