// Finds the value that already computes an operation, during a preorder walk of the dominator tree.
#pragma once

#include "compiler/ir/ir.h"

typedef struct {
    // The first few operations on each value are kept under the id of their newer operand. A walk
    // then reads the table in order, where hashing alone would miss the cache in a large function.
    IrValue **firsts;
    uint32_t first_count, mask, count;
    IrValue *slots[]; // a hash table for the rest
} Numbers;

Numbers *numbers_new(const IrFunction *function); // for the caller to free

// Gives `a op b` if it has been added and dominates `block`, else NULL.
IrValue *numbers_find(Numbers *numbers, Op op, const IrValue *a, const IrValue *b,
                      const IrBlock *block);

// The same for what an operation of any arity computes.
IrValue *numbers_find_like(Numbers *numbers, const IrValue *value);

// It takes the place of an equal value, which the walk has left behind for good.
void numbers_add(Numbers *numbers, IrValue *value);
