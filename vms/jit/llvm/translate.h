// Translates our IR to LLVM's.
#pragma once

#include "vms/jit/backend.h"

#include <llvm-c/Core.h>

// The name of each function begins with this.
#define TRANSLATE_PREFIX "vmc."

// Adds the program's functions to the module, and a JitEntry of this name that calls main.
void translate_program(LLVMModuleRef module, const IrProgram *program, const Types *types,
                       const JitTarget *target, const char *entry_name);
