// The guest's operations as LLVM instructions: what vms/native/prelude.h is to C.
#pragma once

#include "vms/jit/backend.h"

#include <llvm-c/Core.h>

// A function being built. Its first two parameters are the guest and its memory.
typedef struct {
    const JitTarget *target;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMValueRef function;
    LLVMTypeRef word, pointer;
    LLVMBasicBlockRef traps[TRAP_STACK + 1]; // each is made when it is first needed
} Site;

enum { SITE_GUEST, SITE_MEMORY, SITE_FIXED_PARAMETERS };

// A comparison gives an i1. These may leave the builder in a new block.
LLVMValueRef site_operation(Site *site, Op op, LLVMValueRef a, LLVMValueRef b);
void site_check_stack(Site *site);

// Loads the pointer at this offset in the Guest.
LLVMValueRef site_guest_field(const Site *site, size_t offset);

LLVMAttributeRef site_attribute(const Site *site, const char *name);
