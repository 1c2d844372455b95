// Does without the operations that an ISA lacks, by the recipes in their rows.
#pragma once

#include "compiler/back/target.h"

typedef struct {
    Routine *routine;
    Block *block;
    const Target *target;
    uint32_t position;
} Rewriter;

bool rewrite_is_possible(const Target *target, Op op);

// Appends naive code for `result = op(operands)`, in operations that the ISA has. If there are none
// to do it with, it says so in the routine's `lacking`.
void rewrite_operation(const Rewriter *rewriter, Op op, uint32_t result,
                       const Operand operands[OP_OPERANDS]);

// The same by the operation's shortcut. Appends nothing unless rows give all the values of that.
bool rewrite_by_shortcut(const Rewriter *rewriter, Op op, uint32_t result,
                         const Operand operands[OP_OPERANDS]);

// The same for at most two operands, into a new variable unless the value is a constant.
Operand rewrite_value(const Rewriter *rewriter, Op op, Operand a, Operand b);

// The constant itself, unless it is too wide for the ISA's rows. Then it is computed from halves.
Operand rewrite_constant(const Rewriter *rewriter, Value constant);

// The address of an access that is about to be appended. `can_wrap` is false if the plain sum is
// known to fit in 32 bits.
Operand rewrite_address(const Rewriter *rewriter, Op access, Operand base, uint32_t offset,
                        bool can_wrap);
