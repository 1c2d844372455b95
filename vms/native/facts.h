// What both compiled engines ask of the IR before they hand it to gcc or LLVM.
#pragma once

#include "compiler/ir/edit.h"

// On a huge function the optimisers of gcc and LLVM take quadratic time, so it goes without. One
// that a wide switch divides is let grow further: that is the shape of an interpreter or a parser,
// in which a program may spend all its time.
static inline bool facts_is_huge(const IrFunction *function) {
    enum { MOST_VALUES = 10000, MOST_DIVIDED_VALUES = 40000, WIDE = 32 };
    bool is_divided = false;
    IR_EACH_BLOCK (block, function)
        is_divided |= block->last->kind == IR_SWITCH && block->successor_count >= WIDE;
    return function->value_count - function->constant_count >
           (is_divided ? MOST_DIVIDED_VALUES : MOST_VALUES);
}

// Only such a function checks the stack.
static inline bool facts_makes_calls(const IrFunction *function) {
    IR_EACH_VALUE_OF (value, function)
        if (ir_is_call(value))
            return true;
    return false;
}

// Memory never shrinks, so such an access needs no look at its size.
static inline bool facts_is_in_statics(const IrProgram *program, const IrValue *value) {
    return ir_is_access(value) && ir_is_constant(value->operands[0]) &&
           value->operands[0]->number + value->offset + op_width(value->op) <=
               program->statics_size;
}

static inline bool facts_is_zero_or_one(const IrValue *value, ValueType type) {
    if (!ir_is_constant(value))
        return false;
    double number = type == TYPE_F32 ? VALUE_AS_F32(value->number) : VALUE_AS_F64(value->number);
    return number == 0 || number == 1 || number == -1;
}

// gcc and LLVM take `x * 1`, `x - 0` and the like for `x`, which lets a signalling NaN through.
// To forbid that by their flags would slow all arithmetic, so only these results are made quiet.
static inline bool facts_needs_quieting(const IrValue *value) {
    const OpInfo *info = &op_table[value->op];
    if (value->op == OP_F32_DEMOTE_F64)
        return ir_is_op(value->operands[0], OP_F64_PROMOTE_F32);
    bool only_moves_bits = value->op == OP_F32_COPYSIGN || value->op == OP_F64_COPYSIGN;
    return type_is_float(info->result) && info->arity == 2 && !only_moves_bits &&
           (facts_is_zero_or_one(value->operands[0], info->result) ||
            facts_is_zero_or_one(value->operands[1], info->result));
}

// The bit that makes a NaN quiet.
static inline Value facts_quiet_bit(ValueType type) {
    return (Value)1 << (type == TYPE_F32 ? __FLT_MANT_DIG__ - 2 : __DBL_MANT_DIG__ - 2);
}

// A function's name is the user's text, and a symbol is not. The caller frees it.
static inline char *facts_symbol(const IrFunction *function) {
    enum { LONGEST = 200 };
    return g_strcanon(g_strndup(function->name, LONGEST), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS,
                      '_');
}
