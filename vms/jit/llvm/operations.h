// The guest's operations as LLVM instructions: what vms/runtime/access.h is to C. All of these may
// leave the builder in a new block.
#pragma once

#include "vms/jit/llvm/site.h"

// Takes operands of any types. The result has the type `type`, but that of a comparison is an i1.
LLVMValueRef operation_build(Site *site, const IrValue *value, ValueType type,
                             const LLVMValueRef *operands);

// The operation table.find, on two i32s.
LLVMValueRef operation_find_callable(Site *site, LLVMValueRef index, LLVMValueRef signature);
