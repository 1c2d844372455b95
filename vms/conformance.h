// The programs that every engine must get right, and checking one of them.
#pragma once

#include "vms/engine.h"

typedef struct {
    char *name; // "arithmetic", "far-jumps"
    Program *program;
    GBytes *input;
    uint64_t memory_size;
    GBytes *output; // what it must write
    Trap trap;      // and how it must end
} ConformanceCase;

// The shipped programs, and the large ones that are generated. The array frees its cases.
GPtrArray *conformance_cases(GError **error);

// Compiles and runs one. The error names the case and the engine, and shows the difference.
bool conformance_check(const ConformanceCase *test, const Engine *engine, GError **error);
