// The ways to sum an expression over rows. Each starts from the expression's text.
#pragma once

#include "runner/breakeven/formula.h"
#include "runner/measure/timing.h"

// A column may be read up to the next multiple of this.
enum { ROWS_PADDING = 16, ROWS_MOST = 100000000 };

// The count of rows comes first in the memory, and the columns start on the next cache line.
enum { ROWS_HEADER = 64 };

// The table that every evaluator reads: seeded random values, by column, in a guest's memory.
typedef struct {
    Sandbox *sandbox;
    uint8_t *memory;
    uint64_t memory_size;
    uint32_t count, capacity;
    const uint32_t *columns[FORMULA_COLUMNS];
} Rows;

// The table lives until the process ends.
bool rows_make(Rows *rows, uint32_t count, uint32_t seed, GError **error);

// Evaluators time themselves by clock_thread_nanoseconds(). On a busy machine the wall clock would
// spare short measurements and stretch long ones, and a break-even sets the two against each other.
typedef struct {
    const char *name;
    const Rows *rows;
    Execute *evaluate;  // its context is a Query
    void *state;        // lives until the process ends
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
