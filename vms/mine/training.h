// The programs that fusions are chosen on, which are never reported on.
#pragma once

#include "vms/engine.h"

// Everywhere here, `named` is an array of TrainingProgram, or NULL for the shipped set.

// Names a cache entry that derives from this description, these programs and this compiler's own
// sources. The caller frees it.
char *training_entry_name(const char *kind, const char *description, const GArray *named,
                          GError **error);

typedef struct {
    unsigned index, count;
    const IrProgram *ir; // at O2
    const TrainingProgram *program;
} Lesson;

typedef bool LessonVisitor(const Lesson *lesson, void *context, GError **error);

bool training_visit(const GArray *named, LessonVisitor *visit, void *context, GError **error);

// Runs the lesson's bytecode on an instrumented VM, and gives each instruction's share of all the
// executions, for the caller to free.
double *lesson_profile(const Lesson *lesson, const Bytecode *bytecode, VmEntry *probe,
                       GError **error);
