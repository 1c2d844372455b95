// Simplifies loads and stores together with the arithmetic around them.
#pragma once

#include "compiler/ir/ir.h"

// Moves a constant between an access's address and its offset, in a program that has offsets. It
// says whether it did.
bool address_settle_offset(IrFunction *function, IrValue *access);

// One signed load that does the work of `extension` and of the load that is its operand, or NULL.
IrValue *address_load_signed(IrFunction *function, const IrValue *extension);
