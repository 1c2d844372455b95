// Chooses which edges fall through, so that as few jumps as possible are executed.
#pragma once

#include "compiler/ir/ir.h"

// By block id: the block that is to follow it, or NULL. It estimates the function's frequencies
// first. The caller frees the result.
IrBlock **traces_choose(IrFunction *function);
