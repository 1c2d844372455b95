// Copies blocks within a function. A value and its copies count as one variable, and any of them
// may stand for it as an operand until copier_finish() restores SSA form.
#pragma once

#include "compiler/ir/variables.h"

// Start with only `function` set.
typedef struct {
    IrFunction *function;
    IrVariables *variables;
    GArray *families; // by value id: its variable plus one, or 0
} Copier;

// A coroutine starts, suspends and resumes in fixed places.
bool copier_can_copy(const IrBlock *block);

// Copies `count` blocks with consecutive ids, of which only the first is entered from outside.
// The copies are consecutive too. Edges back to the first still lead to the original, so nothing
// leads to the copy that is returned until ir_divert_edge() does.
IrBlock *copier_copy(Copier *copier, const IrBlock *first, uint32_t count);

// Copies one block, with a jump to this successor in the place of its branch or switch.
IrBlock *copier_copy_way(Copier *copier, const IrBlock *block, uint32_t successor);

// Says whether anything was copied.
bool copier_finish(Copier *copier);
