// Measured event counts, through `perf stat`.
#pragma once

#include "runner/fields.h"

// The descriptors that perf and the worker under it start with: the ends of two pipes, and a file
// that keeps the worker's messages apart from perf's.
enum {
    PERF_TAKES_COMMANDS = 3,
    WORKER_COMMANDS,
    WORKER_TAKES_ANSWERS,
    PERF_ANSWERS,
    WORKER_MESSAGES
};

// Adds the words that run a command under perf, with its counters off until perf_switch.
void perf_add_words(GStrvBuilder *words, const char *events);
GStrv perf_environment(void);

// In the worker: starts or stops the counters, and waits until perf has done so.
bool perf_switch(bool on);

// Reads perf's report on `events` as {"name": {"value", "unit", "running", "narrowed"}}; events.h
// explains the last. An event without a count has "absence": "not supported" or "not counted".
json_t *perf_parse(const char *report, const char *events);

// What perf wrote when it failed, without its usage and its chatter. The caller frees it.
char *perf_complaint(const char *report);
