// Runs the IR directly, so that a pass can be tested apart from any code generator.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/module/module.h"
#include "vms/runtime/guest.h"

typedef struct {
    GByteArray *output;
    Trap trap;
} Evaluation;

// The caller frees the output.
Evaluation evaluate(const Module *source, const IrProgram *program, GBytes *input,
                    uint64_t memory_size);
