// Which events can be counted on the measuring CPU, and in which passes. It finds out by trying
// them in the very way that the passes will count them.
#pragma once

#include "runner/fields.h"
#include "runner/host/counter_access.h"

typedef struct {
    // Of {"events": a list for perf, "names": {name: count}}. The events of one pass fit the
    // processor's counters together, so that none has to be multiplexed.
    json_t *passes;
    CounterAccess access; // to the default events
    json_t *notes;        // of sentences, on events that are not counted as they were asked for
} CounterPlan;

// `events`, which may be NULL, come on top of the default ones. It is an error if perf refuses
// one of them. SIGPIPE must be ignored.
CounterPlan *counter_plan_new(int cpu, bool with_defaults, const char *events, GError **error);
void counter_plan_free(CounterPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CounterPlan, counter_plan_free)
