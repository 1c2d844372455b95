// Writes the IR as C. The text leaves memory, streams and traps to the macros of a prelude, so the
// same program can be built for this process or for WebAssembly.
#pragma once

#include "compiler/ir/ir.h"

// `prelude` is a shipped header's path in the tree; vms/native/prelude.h shows what it defines.
char *native_emit(const IrProgram *program, uint64_t memory_size, const char *prelude);
