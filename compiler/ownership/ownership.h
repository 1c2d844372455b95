// Decides, wherever bytecode copies a value, whether that must take a reference. It sees only
// slots, and so treats a push of a local, a move between registers and a fused row alike.
#pragma once

#include "compiler/bytecode/bytecode.h"
#include "compiler/ownership/plan.h"

typedef struct {
    uint8_t *variants; // by instruction
    // By function: where the slots end that it may use before it writes them, or 0 if those are
    // only its parameters. What its caller left there may be a loan that has run out.
    uint32_t *unwritten;
} Ownership;

// Needs verified code, and the plans of its ISA's rows.
Ownership *ownership_new(const Bytecode *bytecode, const Plan *plans, OwnershipRules rules);
void ownership_free(Ownership *ownership);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ownership, ownership_free)
