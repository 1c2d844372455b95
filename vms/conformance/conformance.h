// The programs that every engine must get right, and checking one of them.
//
// A program says in its comments how it is run and how it must end:
//
//     // input: "bytes"
//     // memory: 4096
//     // output limit: 5
//     // expect: 42 "text"        a number stands for a line with its decimal digits
//     // trap: division by zero
#pragma once

#include "vms/engine/engine.h"

typedef struct {
    char *name; // "arithmetic", "far-jumps"
    Module *module;
    GString *input;
    uint64_t memory_size, output_limit;
    GString *output; // what it must write
    Trap trap;       // and how it must end
} ConformanceCase;

// The shipped programs, and the large ones that are generated. The array frees its cases.
GPtrArray *conformance_cases(GError **error);

// A case from its text, as if that stood among the shipped programs; or, for NULL, a shipped one.
ConformanceCase *conformance_parse(const char *name, const char *text, GError **error);
void conformance_free(ConformanceCase *test);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ConformanceCase, conformance_free)

// Compiles and runs one. The error names the case and the engine, and shows the difference.
bool conformance_check(const ConformanceCase *test, const Engine *engine, GError **error);

// Makes whatever `engine` does the case's expected output and trap.
bool conformance_record(ConformanceCase *test, const Engine *engine, GError **error);

// Bytes as a string for such a comment.
char *conformance_quote(const char *bytes, size_t size);

// A program that is too large to keep as a file. Each grows one thing with its size.
typedef struct {
    const char *name;
    unsigned size; // in the conformance set
    void (*write)(GString *text, unsigned size);
} StressProgram;

// Ends with one that has no name.
extern const StressProgram stress_programs[];

// The program, with the comments that say what it must write. It imports lib/show.vmc.
char *stress_text(const StressProgram *stress, unsigned size);
