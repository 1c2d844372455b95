// From the IR to verified bytecode, for any ISA.
#pragma once

#include "compiler/back/literal.h"
#include "compiler/bytecode/bytecode.h"
#include "compiler/ir/ir.h"
#include "support/phases.h"

// `phases` may be NULL, and must be if the program has several threads. The result refers to the
// target's ISA, but not to the IR.
Bytecode *bytecode_compile(const IrProgram *program, const Target *target, Phases *phases,
                           GError **error);

// The same in parts, for whoever wants to see the code before the fused rows are used.
Draft *draft_new(const IrProgram *program, const Target *target, Phases *phases, GError **error);
bool draft_fuse(Draft *draft, Phases *phases, GError **error);
Bytecode *draft_assemble(const Draft *draft, GError **error);
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

// Branch relaxation: gives every block its address, and every transfer a form that reaches.
// Transfers start at their shortest and only grow, so it ends. Fails if the code is too large.
bool relax(Draft *draft, GError **error);

// What a relaxed instruction at `address` is encoded as: itself, after any literal that it pops,
// or with a detour if it cannot reach. Distance operands become signed distances, unless they are
// pooled.
void relax_expand(const Draft *draft, const Routine *routine, const Instruction *instruction,
                  uint32_t address, Sequence *out);
