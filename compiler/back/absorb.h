// Decides which branches get a comparison of their own, and which accesses their own address
// arithmetic. Where a row does that work within the instruction, a copy is free and spares a
// variable. Where none does, computing it once and sharing it is better. The ISA's prices decide.
#pragma once

#include "compiler/back/target.h"
#include "compiler/ir/ir.h"

// What the first operand of a branch or an access is computed by, directly before it.
typedef struct {
    const IrValue *operation; // NULL if the operand is used as it is
    const IrValue *index;     // a shift under that operation, if it is copied too
} Absorbed;

// Gives one for each of the function's values, for the caller to free.
Absorbed *absorb_choose(const IrFunction *function, const Target *target);

// Whether it is a comparison that the ISA lacks, so that the branch must test the opposite one.
static inline bool absorbed_inverts(Absorbed absorbed, const Target *target) {
    return absorbed.operation && op_is(absorbed.operation->op, OP_COMPARES) &&
           !target_has(target, absorbed.operation->op) &&
           target_has(target, op_opposite(absorbed.operation->op));
}

// Lists the operands of what a value absorbs, and then its own second one. Gives their count.
enum { ABSORBED_OPERANDS = 3 };
unsigned absorbed_operands(const IrValue *user, Absorbed absorbed, IrValue **operands);
