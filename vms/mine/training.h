// The programs that fusions are chosen on, which are never reported on.
#pragma once

#include "vms/engine/engine.h"

// Everywhere here, `named` is an array of TrainingProgram, or NULL for the shipped set.

// The build defines it: a hash of the sources and the shipped programs that decide what is derived.
extern const char source_fingerprint[];

typedef GBytes *Derivation(const void *context, GError **error);

// Gives what `derive` makes of this description and these programs, from the cache if it is there.
GBytes *training_derive(const char *kind, const char *description, const GArray *named,
                        Derivation *derive, const void *context, GError **error);

typedef struct {
    unsigned index;
    const IrProgram *ir; // at O2
    const TrainingProgram *program;
} Lesson;

typedef bool LessonVisitor(const Lesson *lesson, void *context, GError **error);

bool training_visit(const GArray *named, LessonVisitor *visit, void *context, GError **error);

// Runs the lesson's bytecode on an instrumented VM, and gives each instruction's share of all the
// executions, for the caller to free.
double *lesson_profile(const Lesson *lesson, const Bytecode *bytecode, VmEntry *probe,
                       GError **error);

typedef Lesson TrainingExample;
#define training_profile lesson_profile
