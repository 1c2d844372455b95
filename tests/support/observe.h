// Compiles a program to bytecode, runs it with counters, and fails the test unless it ends as it
// does on `tree`. What is left to assert is how it got there.
#pragma once

#include "vms/conformance/conformance.h"
#include "vms/engine/engine.h"
#include "vms/interpreter/profile.h"

typedef struct {
    Engine *engine;
    ConformanceCase *test;
    Bytecode *bytecode;
    Profile *profile;
    char *listing; // with each instruction's executions, for messages
} Observation;

// The program may have an `// input:` comment. An ISA's description, which is told from an
// engine's name by its line ends, runs with nofuse; the suite then needs cli_clean_up.
Observation *observe(const char *engine, const char *program);
void observation_free(Observation *seen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Observation, observation_free)

// Executions of the instructions whose text matches one of the patterns: "ADD *|ADDI *, 4".
uint64_t observed_runs(const Observation *seen, const char *patterns);

#define expect_runs(seen, patterns, count)                                                         \
    cr_expect_eq(observed_runs(seen, patterns), count, "%s ran %u times, not %u, on %s", patterns, \
                 (unsigned)observed_runs(seen, patterns), (unsigned)(count), (seen)->listing)
