// Chooses which edges fall through, so that as few jumps as possible are executed.
#pragma once

#include "compiler/ir/ir.h"

// Gives a block of its own to each edge that is likely to need moves, so that it is laid out too.
void layout_split_edges(IrFunction *function);

// By block id: the block that is to follow it, or NULL. It estimates the function's frequencies
// first. The caller frees the result.
IrBlock **layout_choose_traces(IrFunction *function);
