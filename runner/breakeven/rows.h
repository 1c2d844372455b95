// The table that every evaluator reads: seeded random values, by column, in a guest's memory.
#pragma once

#include "compiler/module/module.h"
#include "runner/breakeven/formula.h"
#include "vms/runtime/sandbox.h"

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

// A VMC program that sums the formula over the first `count` rows, and writes the sum.
char *rows_program(const Rows *rows, const Formula *formula, uint32_t count);

// Makes the sandbox ready for that program. A reset would wipe out the table.
void rows_ready(const Rows *rows, const Module *module);

// What the program wrote.
uint32_t rows_answer(const Rows *rows);
