// Measured event counts, through `perf stat`.
#pragma once

#include "runner/fields.h"
#include "runner/host/facts.h"

// User space only, so that the figures are the same with and without privilege.
#define PERF_DEFAULT_EVENTS                                                                        \
    "cycles:u,instructions:u,branches:u,branch-misses:u,L1-icache-load-misses:u"

// The descriptors that perf and the worker under it start with: the ends of two pipes.
enum { PERF_TAKES_COMMANDS = 3, WORKER_COMMANDS, WORKER_TAKES_ANSWERS, PERF_ANSWERS };

// Adds the words that run a command under perf, with its counters off until perf_switch.
void perf_add_words(GStrvBuilder *words, const char *events);
GStrv perf_environment(void);

// In the worker: starts or stops the counters, and waits until perf has done so.
bool perf_switch(bool on);

// Reads perf's report as {"event": {"value", "unit", "running"}}, leaving out the events that
// were not counted.
json_t *perf_parse(const char *report);

// Tries the events on a trivial command, and gives those that counted.
json_t *perf_probe(const char *events, GError **error);

// Tries the default events. The cause is NULL if branch misses can be measured.
CounterAccess perf_probe_hardware(void);
