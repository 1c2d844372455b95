// Conformance programs that are too large to keep as files. Each grows one thing with its size.
#pragma once

#include <glib.h>

typedef struct {
    const char *name;
    unsigned size; // in the conformance set
    void (*write)(GString *text, unsigned size);
} StressProgram;

// Ends with one that has no name.
extern const StressProgram stress_programs[];

// The program, with the comments that say what it must write. It imports lib/show.vmc.
char *stress_text(const StressProgram *stress, unsigned size);
