// Checks the invariants that ir.h states.
#pragma once

#include "compiler/ir/ir.h"

// The error names the function, the block and the broken rule. It brings the analyses up to date.
bool ir_verify(IrProgram *program, GError **error);
