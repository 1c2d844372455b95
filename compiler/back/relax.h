// Branch relaxation: gives every block its address, and every transfer a form that reaches.
#pragma once

#include "compiler/back/literal.h"

// Transfers start at their shortest and only grow, so it ends. Fails if the code is too large.
bool relax(Draft *draft, GError **error);

// What a relaxed instruction at `address` is encoded as: itself, after any literal that it pops,
// or with a detour if it cannot reach. Distance operands become signed distances.
void relax_expand(const Draft *draft, const Routine *routine, const Instruction *instruction,
                  uint32_t address, Sequence *out);
