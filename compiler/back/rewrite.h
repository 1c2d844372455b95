// Does without the operations that an ISA lacks, by the recipes in their rows.
#pragma once

#include "compiler/back/target.h"

typedef struct {
    Routine *routine;
    Block *block;
    const Target *target;
    uint32_t position;
} Rewriter;

// Appends naive code for `result = a op b`, in operations that the ISA has.
void rewrite_operation(const Rewriter *rewriter, Op op, uint32_t result, Operand a, Operand b);

// The same into a new variable, unless the value is a constant.
Operand rewrite_value(const Rewriter *rewriter, Op op, Operand a, Operand b);
