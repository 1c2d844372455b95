// The programs that advice is for.
#pragma once

#include "runner/measure/subject.h"

typedef struct {
    const char *label; // "maze/small", interned
    Subject *subject;
    double share; // of its workload, whose cases' shares add up to 1
} AdvisedProgram;

// Gives one for each small case of these workloads, which are named as for `bench`. `input_path` is
// the file that feeds a bare program, or NULL.
GPtrArray *advised_programs_load(const char *const *names, const char *input_path, GError **error);

Languages advised_programs_languages(const GPtrArray *programs);
