// The table's arithmetic as LLVM instructions: what compiler/ops/arithmetic.h is to C.
#pragma once

#include "vms/jit/llvm/site.h"

// The operands have the types of its row. It tests for its traps first, and so may leave the
// builder in a new block. A comparison gives an i1.
LLVMValueRef arithmetic_build(Site *site, const IrValue *value, LLVMValueRef a, LLVMValueRef b);
