// What about this machine can disturb a measurement. Nothing here changes anything.
// `root` is "/", or a tree that stands in for /sys and /proc.
#pragma once

#include "runner/host/counter_access.h"
#include "runner/records/types.h"

const char *facts_processor(const char *root); // the model's name

bool facts_has_hypervisor(const char *root);

// Adds to the host's "facts", unless it has this one, and gives whether it did. The remedy counts
// only if there is a problem.
bool facts_add(HostRecord *host, const char *name, const char *value, const char *problem,
               const char *remedy);

// The machine as seen from `cpu`. `counters` is NULL if the run has no use for them.
HostRecord *facts_describe_host(const char *root, int cpu, const CounterAccess *counters);
