// Estimates code size in instructions, the same for every target.
#pragma once

#include "compiler/ir/ir.h"

// Each entry of its table is about as large as an instruction.
static inline uint32_t size_of_switch(const IrValue *value) {
    return value->cases->count + 2;
}

// It stops counting once it is past `limit`.
uint32_t size_of_block(const IrBlock *block, uint32_t limit);
uint32_t size_of_function(const IrFunction *function);
