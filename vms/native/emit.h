// Writes the IR as C. The text leaves memory, streams and traps to the macros of a prelude, so the
// same program can be built for this process or for WebAssembly.
#pragma once

#include "compiler/ir/ir.h"

typedef struct {
    const char *prelude; // a shipped header's path; vms/native/prelude.h shows what it defines
    bool is_paged;
    uint64_t memory_size; // of a memory that is not
} EmitTarget;

char *native_emit(const IrProgram *program, const EmitTarget *target);
