// The words in which algebra's rules are written.
//
// Each rule gives its result or NULL. Its operands have been simplified already. A rule that builds
// more than one operation asks that the operand it takes apart has no other user. A rule either
// names the operations for which it holds, or asks the table for a fact. It names them without a
// width, and the functions here supply that of the operation in hand.
#pragma once

#include "compiler/opt/algebra.h"
#include "compiler/opt/range.h"

#define ADD OP_I32_ADD
#define SUB OP_I32_SUB
#define MUL OP_I32_MUL
#define DIV_U OP_I32_DIV_U
#define REM_U OP_I32_REM_U
#define AND OP_I32_AND
#define OR OP_I32_OR
#define XOR OP_I32_XOR
#define SHL OP_I32_SHL
#define SHR_U OP_I32_SHR_U
#define SHR_S OP_I32_SHR_S
#define ROTL OP_I32_ROTL
#define ROTR OP_I32_ROTR
#define POPCNT OP_I32_POPCNT
#define EQ OP_I32_EQ
#define NE OP_I32_NE
#define LT_U OP_I32_LT_U
#define LE_U OP_I32_LE_U
#define LT_S OP_I32_LT_S
#define LE_S OP_I32_LE_S

static inline Op without_width(Op op) {
    return op_for(op, TYPE_I32);
}

static inline IrValue *left(const IrValue *value) {
    return ir_operand(value, 0);
}

static inline IrValue *right(const IrValue *value) {
    return ir_operand(value, 1);
}

static inline Value all_ones(const Algebra *algebra) {
    return type_mask(algebra->type);
}

static inline bool is(const Algebra *algebra, const IrValue *value, Op op) {
    return ir_is_op(value, op_for(op, algebra->type));
}

static inline bool is_with_constant(const Algebra *algebra, const IrValue *value, Op op) {
    return ir_is_op_constant(value, op_for(op, algebra->type));
}

static inline IrValue *constant(Algebra *algebra, Value number) {
    return ir_constant(algebra->function, number & all_ones(algebra));
}

static inline IrValue *make(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    return algebra_make(algebra, op_for(op, algebra->type), a, b);
}

static inline IrValue *make_constant(Algebra *algebra, Op op, IrValue *a, Value k) {
    return make(algebra, op, a, constant(algebra, k));
}

static inline bool is_power_of_two(Value k) {
    return k && !(k & (k - 1));
}

// Whether it is `x + k`, and k can move outward at no cost. Across a loop's edge it would.
static inline bool has_loose_offset(const Algebra *algebra, const IrValue *value) {
    return is_with_constant(algebra, value, ADD) && value->use_count <= 1 &&
           value->block->loop == algebra->at->block->loop;
}

// In comparisons.c.
IrValue *rules_compare(Algebra *algebra, Op op, IrValue *a, IrValue *b);
IrValue *rules_negate(Algebra *algebra, const IrValue *comparison);

// In bits.c.
IrValue *rules_want_bits(Algebra *algebra, Op op, IrValue *a, Value wanted_of_a, IrValue *b,
                         Value wanted_of_b);
IrValue *rules_shrink(Algebra *algebra, Op op, IrValue *a, IrValue *b, IrRange result);
IrValue *rules_wrap(Algebra *algebra, IrValue *a);
IrValue *rules_extend(Algebra *algebra, Op op, IrValue *a);
