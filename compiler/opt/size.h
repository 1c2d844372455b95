// Estimates code size in instructions, the same for every target.
#pragma once

#include "compiler/ir/ir.h"

// It stops counting once it is past `limit`.
uint32_t size_of_block(const IrBlock *block, uint32_t limit);
uint32_t size_of_function(const IrFunction *function);
