// What about this machine can disturb a measurement. Nothing here changes anything.
// `root` is "/", or a tree that stands in for /sys and /proc.
#pragma once

#include "runner/fields.h"
#include "runner/host/counter_access.h"

char *facts_processor(const char *root); // the model's name; the caller frees it

bool facts_has_hypervisor(const char *root);

// An entry of "facts". The remedy counts only if there is a problem.
json_t *fact_new(const char *name, const char *value, const char *problem, const char *remedy);

// The columns of `hosts` that describe the machine as seen from `cpu`, with "facts": an array of
// {"name", "value", "problem", "remedy"}. `counters` is NULL if the run has no use for them.
json_t *facts_describe_host(const char *root, int cpu, const CounterAccess *counters);
