// What `vmduel explain` has found out about one program on one engine, and the ways to print it.
#pragma once

#include "runner/cli/table.h"
#include "runner/measure/subject.h"
#include "vms/interpreter/profile.h"

enum { NAME_WIDTH = 60 }; // of a function's name, or any other text of the user's, in a table

typedef struct {
    const Engine *engine;
    const char *label;
    CompileOptions options;
    Executable *executable;
    bool has_run;
    Trap trap;
    char *ending; // the trap, described; NULL until it has run
    uint64_t run_nanoseconds;
    Profile *profile;  // NULL unless it has run, as bytecode
    uint64_t samples;  // in the whole profile
    bool steps_differ; // from executions, since instructions were escaped, or fused at load
} Explanation;

// The engine and its label must outlive it. Without an input in the subject, its size counts as
// unknown.
Explanation *explanation_new(const Engine *engine, const char *label, const Subject *subject,
                             GError **error);
void explanation_free(Explanation *explanation);

// Runs the program once as it is, for its time, and bytecode once more for its profile.
bool explanation_analyze(Explanation *explanation, const Subject *subject, GError **error);

// The functions that the user asks for. Without either, a large program gets an excerpt.
typedef struct {
    const char *pattern; // a name, in which * stands for any text and ? for any character; or NULL
    bool all;
} Wanted;

static inline bool wanted_by_name(Wanted wanted, const char *name) {
    return wanted.pattern && g_pattern_match_simple(wanted.pattern, name);
}

// Lists bytecode, which every explanation must have. Gives whether it was only an excerpt.
bool code_print(const Explanation *const *explanations, unsigned count, Wanted wanted);

// Prints auto's estimate and decision, the JIT's report, or native's C; nothing for bytecode.
void plan_print(const Explanation *explanation);

// Prints the IR after a pass, or for NULL as the engine's code generator gets it. Where the JIT
// compiles the program, that is LLVM's IR, and the pass may be one of its phases. `only` names the
// one function to show, or is NULL.
bool plan_print_ir(const Explanation *explanation, const char *pass, const char *only,
                   GError **error);

// At least those that ran. It must have a profile.
void totals_print_opcodes(const Explanation *explanation, Wanted wanted);
// The hottest, or without a profile the largest, and those that are wanted. It must have bytecode.
void totals_print_functions(const Explanation *explanation, Wanted wanted);

// A column for each engine, with whichever figures it has.
void totals_print_phases(const Explanation *const *explanations, unsigned count);
void totals_print_summary(const Explanation *const *explanations, unsigned count);

// A profile's columns. Without `all`, only executions and time. Neither adds anything if there is
// no profile.
void figures_add_columns(Table *table, const Explanation *explanation, bool all);
// A NULL `entry` leaves its cells blank.
void figures_add_cells(Table *table, const Explanation *explanation, const ProfileEntry *entry,
                       bool all);
