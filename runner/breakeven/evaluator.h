// The ways to sum an expression over rows. Each starts from the expression's text.
#pragma once

#include "runner/breakeven/rows.h"
#include "runner/measure/timing.h"

// Evaluators time themselves by clock_thread_nanoseconds(). On a busy machine the wall clock would
// spare short measurements and stretch long ones, and a break-even sets the two against each other.
typedef struct {
    const char *name;
    const Rows *rows;
    Execute *evaluate; // its context is a Query
    GDestroyNotify free_state;
    void *state;
    const char *engine; // the name of the one that it runs on, or NULL
} Evaluator;

typedef struct {
    const Evaluator *evaluator;
    const Formula *formula;
    uint32_t count; // of rows, from the first
    bool counts_steps;
    // The results:
    uint32_t answer; // modulo 2^32
    uint64_t steps;  // dispatches, if they were asked for and the evaluator has any
} Query;

// The expression in a VMC program, on an engine that becomes the evaluator's.
Evaluator evaluator_engine(const char *name, const Rows *rows, Engine *engine);

// One dispatch for each node and each batch of rows.
Evaluator evaluator_vectorised(const char *name, const Rows *rows);

// SQLite, on a copy of the rows in a table in memory.
Evaluator evaluator_sqlite(const char *name, const Rows *rows);
