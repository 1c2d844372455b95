// Asks a workload's Lua script one question, in a process of its own.
//
// Each question runs the script afresh, so no answer depends on an earlier one, and a script that
// never ends can be stopped wherever it is.
#pragma once

#include "runner/workload/workload.h"

typedef struct {
    const char *topic;     // one of the `answers` in host.lua
    const char *case_name; // or NULL
    GBytes *input;         // or NULL
} Question;

// Gives the answer: a string's bytes, or a table as JSON. `nanoseconds`, which may be NULL, gets
// the time that the script's function took.
GBytes *script_ask(const Workload *workload, const Question *question, uint64_t *nanoseconds,
                   GError **error);
