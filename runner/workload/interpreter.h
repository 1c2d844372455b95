// Runs Lua on a script, within its limits of time and memory. It is for a process that ends
// afterwards: it takes over SIGPROF, and frees nothing.
#pragma once

#include "runner/workload/script.h"

#define INTERPRETER_TIMED_OUT "the script timed out after %g s"

typedef struct {
    const char *bytes;
    size_t size;
    uint64_t nanoseconds;
} Answer;

// A script that runs out of time where Lua cannot be stopped, as within one pattern match, ends
// the process with SIGPROF.
bool interpreter_answer(const WorkloadScript *script, const Question *question, Answer *answer,
                        GError **error);
