// Translates a checked program to SSA, with each generator's body in line where it is used.
#pragma once

#include "compiler/front/ast.h"
#include "compiler/ir/ir.h"

// It holds the functions that main can reach. It fails only past LIMIT_PHI_OPERANDS.
IrProgram *ssa_build(const Module *module, GError **error);
