// A stack machine's rows as three-address rows, so that one selector serves both families.
// `( i a -- load32(a + (i << 2)) )` becomes `d = load32(a + (i << 2))`, for any variables.
#pragma once

#include "compiler/isa/isa.h"

// A stack row's first field is its result or its target, as a naive row's is. What it pops
// follows, lowest first, and then its immediates.
enum { STACK_ROW_INPUTS = 1 };

// Gives an ISA of the base rows that pop all their operands and push at most one result. Shuffles
// and rows that name a local are left out: they are matched once the stack's contents are known.
// The rows have no opcodes, so they count as naive. Free it with isa_free.
Isa *stack_rows_new(const Isa *isa);

// How many values one of those rows pops.
unsigned stack_row_pops(const Row *row);
