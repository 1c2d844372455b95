// What about this machine can disturb a measurement. Nothing here changes anything.
// `root` is "/", or a tree that stands in for /sys and /proc.
#pragma once

#include "runner/fields.h"

char *facts_processor(const char *root); // the model's name; the caller frees it

// Why hardware counters cannot be read, and the command that mends it. Both may be NULL.
typedef struct {
    char *cause;
    const char *remedy;
} CounterAccess;

// Works out the likely cause, given that they cannot be read. The caller frees `cause`.
CounterAccess facts_explain_counters(const char *root);

// The columns of `hosts` that describe the machine as seen from `cpu`, with "facts": an array of
// {"name", "value", "problem", "remedy"}. `counters` is NULL if the run has no use for them.
json_t *facts_describe_host(const char *root, int cpu, const CounterAccess *counters);
