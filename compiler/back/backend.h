// From the IR to verified bytecode, for any ISA.
#pragma once

#include "compiler/back/relax.h"
#include "compiler/bytecode/bytecode.h"
#include "compiler/ir/ir.h"
#include "support/phases.h"

// `phases` may be NULL. The result refers to the target's ISA, but not to the IR.
Bytecode *bytecode_compile(const IrProgram *program, const Target *target, Phases *phases,
                           GError **error);

// The same in parts, for whoever wants to see the code before the fused rows are used.
Draft *draft_new(const IrProgram *program, const Target *target, Phases *phases, GError **error);
Bytecode *draft_assemble(const Draft *draft, GError **error);
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)
