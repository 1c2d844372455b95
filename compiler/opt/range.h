// Reasons about what values can be: an unsigned interval, and the bits that may be set.
#pragma once

#include "compiler/ir/edit.h"

static inline IrRange range_of_number(Value number) {
    return (IrRange){number, number, number};
}

static inline bool range_is_single(IrRange range) {
    return range.low == range.high;
}

// The greatest integer of the type that is not negative.
static inline Value range_signed_limit(ValueType type) {
    return type_mask(type) >> 1;
}

// Every bit up to the highest that is set.
static inline Value range_fill_bits(Value bits) {
    return bits ? UINT64_MAX >> __builtin_clzll(bits) : 0;
}

// Whether a branch or a switch always goes to one successor when its operand is in this range.
bool range_decides(const IrValue *terminator, IrRange range, uint32_t *successor);

// These take arithmetic and its operands' ranges. A unary operation has its one operand twice.
bool range_may_trap(Op op, IrRange a, IrRange b);
IrRange range_of_operation(Op op, IrRange a, IrRange b); // if it does not trap
Op range_drop_sign(Op op, IrRange a, IrRange b); // the unsigned one, where that does the same

IrRange range_intersection(IrRange a, IrRange b);

// The result of an IR_OPERATION, from its operands' ranges.
IrRange range_of_value(const IrValue *value);

// Narrows `range`, which is `value`'s, by the condition under which the edge is taken.
IrRange range_on_edge(const IrValue *value, IrRange range, const IrBlock *from, uint32_t successor);
