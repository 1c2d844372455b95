// From a module to optimised SSA. Of the target, it knows only what that lacks.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/module/module.h"
#include "support/phases.h"

typedef enum { OPT_O0 = 0, OPT_O1 = 1, OPT_O2 = 2 } OptLevel;

// Everything but `level` may be left zero.
typedef struct {
    OptLevel level;
    unsigned lacks;         // as in ir.h
    Phases *phases;         // the caller has started it; each pass is marked under its own name
    unsigned threads;       // for the back end too; with several, `phases` must be NULL
    bool verify;            // check the IR after each pass, and fail if it is broken
    const char *skip;       // a pass to leave out, to measure its worth
    unsigned skip_run;      // only this one of its runs, counting from 1; 0 for all of them
    const char *dump_after; // a pass: the IR after each of its runs is appended to `dump`
    const char *dump_only;  // one function, rather than all
    GString *dump;
} OptOptions;

// The result does not refer to `module`. Naming a pass that the level lacks is an ERROR_USAGE.
IrProgram *ir_compile(const Module *module, const OptOptions *options, GError **error);

// The names of a level's passes, each once, in order of first use. The caller frees the vector.
GStrv opt_pass_names(OptLevel level);
