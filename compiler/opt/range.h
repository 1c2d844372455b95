// Reasons about what values can be: an unsigned interval, and the bits that may be set.
#pragma once

#include "compiler/ir/edit.h"

static inline bool range_is_single(IrRange range) {
    return range.low == range.high;
}

// Whether a branch on such a value always goes the same way.
static inline bool range_decides_branch(IrRange range) {
    return range.low > 0 || range.high == 0;
}

// Every bit up to the highest that is set.
static inline Value range_fill_bits(Value bits) {
    return bits ? UINT32_MAX >> __builtin_clz(bits) : 0;
}

// Whether arithmetic may trap when its last operand is in this range.
static inline bool range_may_trap(Op op, IrRange last) {
    TrapCondition traps = op_table[op].traps;
    return traps == TRAPS_ON_ZERO_DIVISOR ? last.low == 0 : traps != TRAPS_NEVER;
}

IrRange range_intersection(IrRange a, IrRange b);

// The result of an arithmetic operation, if it does not trap.
IrRange range_of_operation(Op op, IrRange a, IrRange b);

// The result of an IR_OPERATION, from its operands' ranges.
IrRange range_of_value(const IrValue *value);

// Narrows `range`, which is `value`'s, by the condition under which the edge is taken.
IrRange range_on_edge(const IrValue *value, IrRange range, const IrBlock *from, uint32_t successor);
