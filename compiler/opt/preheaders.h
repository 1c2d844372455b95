// Gives loops a place for what is done once before them.
#pragma once

#include "compiler/ir/ir.h"

// Makes a preheader for each loop that can have one, analyses the function and estimates its
// frequencies. It says whether it made any; the blocks pass removes those that stay empty.
bool preheaders_add(IrFunction *function);

// The one block that leads into the loop, if it does so by a jump, else NULL.
IrBlock *preheader_of(const IrLoop *loop);

// Whether the value is computed outside the loop.
bool loop_is_invariant(const IrLoop *loop, const IrValue *value);
