// Algebra's rules for comparisons, and for the selects that use them.
#include "compiler/opt/rules.h"

IrValue *rules_negate(Algebra *algebra, const IrValue *comparison) {
    return algebra_make(algebra, op_opposite(comparison->op), right(comparison), left(comparison));
}

static IrValue *equal_constant(Algebra *algebra, Op op, IrValue *a, Value k) {
    if (k && k == a->range.bits && is_power_of_two(k))
        return make_constant(algebra, op_opposite(op), a, 0);
    if (k == 0 && op == NE && a->range.high <= 1)
        return a;
    if (k == 0 && op == EQ && ir_has_flags(a, OP_COMPARES))
        return rules_negate(algebra, a);
    if (k == 0 && (is(algebra, a, SUB) || is(algebra, a, XOR)) && a->use_count <= 1)
        return make(algebra, op, left(a), right(a));
    if (has_loose_offset(algebra, a))
        return make_constant(algebra, op, left(a), k - right(a)->number);
    return NULL;
}

static bool is_at_most(Op op) {
    return op == LE_U || op == LE_S;
}

// Ranges have settled every comparison in which k + 1 or k - 1 would wrap.
static IrValue *order(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    if (is_at_most(op) && ir_is_constant(b))
        return make_constant(algebra, op_opposite(op), a, b->number + 1);
    if (is_at_most(op) && ir_is_constant(a))
        return make(algebra, op_opposite(op), constant(algebra, a->number - 1), b);
    if (op == LT_U && ir_is_number(b, 1))
        return make_constant(algebra, EQ, a, 0);
    if (op == LT_U && ir_is_number(a, 0))
        return make_constant(algebra, NE, b, 0);
    return NULL;
}

// Whether a branch above has shown that `a op b` holds.
static bool is_known(const Algebra *algebra, Op op, const IrValue *a, const IrValue *b) {
    const IrBlock *block = algebra->at->block;
    op = op_for(op, algebra->type);
    const IrValue *same = numbers_find(algebra->numbers, op, a, b, block);
    const IrValue *opposite = numbers_find(algebra->numbers, op_opposite(op), b, a, block);
    return (same && same->range.low) || (opposite && !opposite->range.high);
}

static bool is_known_below(const Algebra *algebra, const IrValue *a, const IrValue *b) {
    return is_known(algebra, LT_U, a, b) || is_known(algebra, LT_S, a, b);
}

static bool is_implied(const Algebra *algebra, Op op, const IrValue *a, const IrValue *b) {
    if (is_known(algebra, op, a, b))
        return true;
    if (is_at_most(op))
        return is_known(algebra, op_opposite(op), a, b) || is_known(algebra, EQ, a, b);
    return op == NE && (is_known_below(algebra, a, b) || is_known_below(algebra, b, a));
}

IrValue *rules_compare(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    if (algebra->numbers && is_implied(algebra, op, a, b))
        return constant(algebra, 1);
    if (algebra->numbers && is_implied(algebra, op_opposite(op), b, a))
        return constant(algebra, 0);
    if ((op == EQ || op == NE) && ir_is_constant(b))
        return equal_constant(algebra, op, a, b->number);
    return order(algebra, op, a, b);
}

IrValue *algebra_simplify_select(Algebra *algebra, IrValue *a, IrValue *b, IrValue *condition) {
    if (a == b || condition->range.low > 0)
        return a;
    if (condition->range.high == 0)
        return b;
    if (ir_is_constant(a) && a->number <= 1 && ir_is_number(b, !a->number))
        return algebra_make(algebra, a->number ? OP_I32_NE : OP_I32_EQ, condition,
                            ir_constant(algebra->function, 0));
    return NULL;
}
