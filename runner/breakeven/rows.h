// The table that every evaluator reads: seeded random values, by column, in a guest's memory.
#pragma once

#include "runner/breakeven/formula.h"
#include "vms/runtime/sandbox.h"

// The words at the start of memory; the columns follow.
enum { ROWS_COUNT_ADDRESS = 0, ROWS_ANSWER_ADDRESS = 4, ROWS_HEADER_SIZE = 64 };

// A column may be read up to the next multiple of this.
enum { ROWS_PADDING = 16, ROWS_MOST = 100000000 };

typedef struct {
    Sandbox *sandbox;
    uint8_t *memory;
    uint64_t memory_size;
    uint32_t count, capacity;
    const uint32_t *columns[FORMULA_COLUMNS];
} Rows;

Rows *rows_new(uint32_t count, uint32_t seed, GError **error);
void rows_free(Rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, rows_free)

// A VMC program that sums the formula over the first `count` rows.
char *rows_program(const Rows *rows, const Formula *formula, uint32_t count);
