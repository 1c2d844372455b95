// Replaces a call by a copy of its callee.
#pragma once

#include "compiler/ir/ir.h"

// The callee must be tidy, and another function. It takes time in proportion to the callee and to
// what follows the call in its block, so work through a block backwards.
void splice_call(IrFunction *caller, IrValue *call);

// A copy to splice into the function itself. It is in no program, and still calls the original.
IrFunction *splice_snapshot(IrFunction *function);
