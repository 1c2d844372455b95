// Algebra's rules about which of a value's bits matter: masks, wraps and sign extensions go where
// they change nothing, and an operation on 64 bits becomes its twin where 32 are enough.
#include "compiler/opt/rules.h"

enum { NARROWING_DEPTH = 3 };

static bool has_carries(Op op) {
    return op == ADD || op == SUB || op == MUL;
}

static bool is_bitwise(Op op) {
    return op == AND || op == OR || op == XOR;
}

// Its low half as a value that is at hand, or NULL.
static IrValue *low_half(Algebra *algebra, IrValue *value) {
    if (ir_is_constant(value))
        return ir_constant(algebra->function, value->number & UINT32_MAX);
    return ir_is_narrow(value) ? value : NULL;
}

static IrValue *make_of_low_halves(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    a = low_half(algebra, a);
    b = low_half(algebra, b);
    return a && b ? algebra_make(algebra, op_for(op, TYPE_I32), a, b) : NULL;
}

// Whether the result has the `wanted` bits of the first operand, just as they are.
static bool keeps_bits(const IrValue *value, Value wanted) {
    Op op = without_width(value->op);
    if (op_is(op, OP_SIGN_EXTENDS))
        return wanted <= op_mask(op);
    if (op == OP_I32_WRAP_I64)
        return wanted <= UINT32_MAX;
    if (op == AND)
        return ir_is_constant(right(value)) &&
               !(wanted & left(value)->range.bits & ~right(value)->number);
    return (op == ADD || op == SUB || is_bitwise(op)) && !(wanted & right(value)->range.bits);
}

// Only the `wanted` bits of the value matter to its user, which takes operands of `type`. An
// operation that cannot change them is dropped. Otherwise the operands are narrowed in turn, if the
// operation can be rebuilt for this user alone.
static IrValue *narrow(Algebra *algebra, IrValue *value, ValueType type, Value wanted,
                       unsigned depth) {
    if (!ir_has_flags(value, OP_ARITHMETIC) || value->use_count > 1 || depth == 0 ||
        type_bits(op_type(value->op)) > type_bits(type))
        return value;
    Op op = without_width(value->op);
    type = op_type(value->op);
    if (has_carries(op))
        wanted = range_fill_bits(wanted);
    if (keeps_bits(value, wanted))
        return narrow(algebra, left(value), type, wanted, depth - 1);
    if (!(has_carries(op) || is_bitwise(op)) || value->block != algebra->at->block)
        return value;
    IrValue *a = narrow(algebra, left(value), type, wanted, depth - 1);
    IrValue *b = narrow(algebra, right(value), type, wanted, depth - 1);
    IrValue *twin =
        type == TYPE_I64 && wanted <= UINT32_MAX ? make_of_low_halves(algebra, op, a, b) : NULL;
    if (twin)
        return twin;
    return a == left(value) && b == right(value) ? value : algebra_make(algebra, value->op, a, b);
}

IrValue *algebra_narrow(Algebra *algebra, IrValue *value, ValueType type, Value wanted) {
    return narrow(algebra, value, type, wanted, NARROWING_DEPTH);
}

// Rebuilds `a op b` if only the wanted bits of the operands let either be simpler.
IrValue *rules_want_bits(Algebra *algebra, Op op, IrValue *a, Value wanted_of_a, IrValue *b,
                         Value wanted_of_b) {
    ValueType type = algebra->type;
    IrValue *new_a =
        wanted_of_a == all_ones(algebra) ? a : algebra_narrow(algebra, a, type, wanted_of_a);
    IrValue *new_b = algebra_narrow(algebra, b, type, wanted_of_b);
    return new_a == a && new_b == b ? NULL : make(algebra, op, new_a, new_b);
}

// Machines have their cheapest rows for 32 bits.
IrValue *rules_shrink(Algebra *algebra, Op op, IrValue *a, IrValue *b, IrRange result) {
    if (result.high > UINT32_MAX || (op_is(op, OP_SHIFTS) && b->range.high >= 32))
        return NULL;
    bool needs_only_low_halves = has_carries(op) || is_bitwise(op) || op == SHL;
    bool ignores_width =
        op == DIV_U || op == REM_U || op == SHR_U || op == POPCNT || op_is(op, OP_UNSIGNED_ORDER);
    return needs_only_low_halves || (ignores_width && ir_is_narrow(a) && ir_is_narrow(b))
               ? make_of_low_halves(algebra, op, a, b)
               : NULL;
}

IrValue *rules_wrap(Algebra *algebra, IrValue *a) {
    IrValue *simpler = ir_is_narrow(a) ? a : algebra_narrow(algebra, a, TYPE_I64, UINT32_MAX);
    if (ir_is_narrow(simpler))
        return simpler;
    return simpler == a ? NULL : algebra_make(algebra, OP_I32_WRAP_I64, simpler, simpler);
}

Op algebra_find_extension(unsigned kind, ValueType type, unsigned width) {
    Op op = 0;
    while (op < OP_COUNT && !(op_is(op, kind) && op_is(op, OP_SIGN_EXTENDS) &&
                              op_table[op].result == type && op_width(op) == width))
        op++;
    return op;
}

// Whether all but so many of its low bytes are known to repeat their sign.
static bool is_extended(const Algebra *algebra, const IrValue *value, unsigned width) {
    if (ir_has_flags(value, OP_SIGN_EXTENDS) && op_table[value->op].result == algebra->type)
        return op_width(value->op) <= width;
    unsigned bits = type_bits(algebra->type);
    if (is_with_constant(algebra, value, SHR_S))
        return right(value)->number % bits >= bits - 8 * width;
    return value->range.high < (Value)1 << (8 * width - 1);
}

IrValue *rules_extend(Algebra *algebra, Op op, IrValue *a) {
    if (is_extended(algebra, a, op_width(op)))
        return a;
    if (ir_is_pure(a) && op_is(a->op, OP_SIGN_EXTENDS) && op_width(a->op) < op_width(op))
        return make(algebra, a->op, left(a), left(a));
    IrValue *simpler = algebra_narrow(algebra, a, algebra->type, op_mask(op));
    return simpler == a ? NULL : make(algebra, op, simpler, simpler);
}
