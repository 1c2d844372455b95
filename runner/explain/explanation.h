// What `vmduel explain` has found out about one program on one engine.
#pragma once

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
