// What `vmduel explain` has found out about one program on one engine, and the ways to print it.
#pragma once

#include "runner/cli/table.h"
#include "runner/measure/subject.h"
#include "vms/interpreter/profile.h"

typedef struct {
    const Engine *engine;
    const char *label;
    CompileOptions options;
    Executable *executable;
    bool has_run;
    Trap trap;
    uint64_t run_nanoseconds;
    Profile *profile; // NULL unless it has run, as bytecode
    uint64_t samples; // in the whole profile
} Explanation;

// The engine and its label must outlive it. Without an input in the subject, its size counts as
// unknown.
Explanation *explanation_new(const Engine *engine, const char *label, const Subject *subject,
                             GError **error);
void explanation_free(Explanation *explanation);

// Runs the program once as it is, for its time, and bytecode once more for its profile.
bool explanation_analyze(Explanation *explanation, const Subject *subject, GError **error);

// Lists bytecode, which every explanation must have. `only` names one function, or is NULL for all.
void code_print(const Explanation *const *explanations, unsigned count, const char *only);

// Prints auto's estimate and decision, the JIT's report, or native's C; nothing for bytecode.
void plan_print(const Explanation *explanation);

// Prints the IR after a pass, or for NULL as the engine's code generator gets it. Where the JIT
// compiles the program, that is LLVM's IR, and the pass may be one of its phases. `only` names the
// one function to show, or is NULL.
bool plan_print_ir(const Explanation *explanation, const char *pass, const char *only,
                   GError **error);

// Its totals by opcode and by function. It must have a profile.
void totals_print_profile(const Explanation *explanation);

// A column for each engine, with whichever figures it has.
void totals_print_phases(const Explanation *const *explanations, unsigned count);
void totals_print_summary(const Explanation *const *explanations, unsigned count);

// A profile's columns. Without `all`, only executions and time. Neither adds anything if there is
// no profile.
void figures_add_columns(Table *table, const Explanation *explanation, bool all);
// A NULL `entry` leaves its cells blank.
void figures_add_cells(Table *table, const Explanation *explanation, const ProfileEntry *entry,
                       bool all);
