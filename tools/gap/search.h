// Finds the shortest code for a problem, by iterative deepening under a lower bound (IDA*).
#pragma once

#include "tools/gap/problem.h"

typedef struct {
    unsigned steps; // no code is shorter
    char *code;     // row names, with spaces between; NULL unless it found code of that length
} Shortest;

// Tries each length up to `longest`, but stops after visiting `effort` states.
Shortest search_shortest(const Problem *problem, unsigned longest, unsigned effort);
