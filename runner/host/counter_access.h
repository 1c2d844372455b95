// Whether this machine's hardware counters can be read, and if not, why. All text is interned.
// `root` is "/", or a tree that stands in for /sys and /proc.
#pragma once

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
