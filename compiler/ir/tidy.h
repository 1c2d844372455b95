// Restores the invariants that a pass may break while it works.
#pragma once

#include "compiler/ir/ir.h"

enum { IR_UNREACHABLE = INT32_MAX }; // the id of a block that was dropped

// Drops the unreachable blocks, and puts the others in reverse postorder.
void ir_order_blocks(IrFunction *function);

// In ordered blocks: whether it heads a loop, natural or not.
bool ir_is_entered_from_below(const IrBlock *block);

// The one value that a phi merges, or NULL if there are several.
IrValue *ir_phi_sole_operand(const IrValue *phi);

// Orders the blocks, removes the phis that merge one value, resolves operands, counts uses and
// lists the calls.
void ir_tidy(IrFunction *function);

// Gives a range of 32 bits to each operation, phi and select that can have no more.
void ir_infer_widths(IrFunction *function);

// Closes the gaps that removed values left in the ids.
void ir_renumber_values(IrFunction *function);
