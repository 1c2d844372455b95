// What about this machine can disturb a measurement. Nothing here changes anything.
// `root` is "/", or a tree that stands in for /sys and /proc.
#pragma once

#include "runner/records/types.h"

const char *facts_processor(const char *root); // the model's name

bool facts_has_hypervisor(const char *root);

// Whether the hardware counters can be read, and if not, why. Its text is interned.
typedef struct {
    const char *cause;   // why branch misses cannot be measured; NULL if they can
    const char *remedy;  // for the cause
    const char *lacking; // the other default events that cannot be counted, or NULL
} CounterAccess;

// perf failed with this message.
CounterAccess counter_access_refused(const char *root, const char *complaint);

// perf ran a worker on `cpu`, but gave no branch misses. `absence` is its word for that, or NULL
// if it counted zero.
CounterAccess counter_access_absent(const char *root, int cpu, const char *absence);

// A message of perf's as one line of bounded length.
const char *counter_access_quote(const char *complaint);

// Adds to the host's "facts", unless it has this one, and gives whether it did. The remedy counts
// only if there is a problem.
bool facts_add(HostRecord *host, const char *name, const char *value, const char *problem,
               const char *remedy);

// The machine as seen from `cpu`. `counters` is NULL if the run has no use for them. A run
// that times nothing has a negative `cpu`, and no facts, since nothing can disturb it.
HostRecord *facts_describe_host(const char *root, int cpu, const CounterAccess *counters);
