// Each rule gives its result or NULL. Its operands have been simplified already. A rule that
// builds more than one operation asks that the operand it takes apart has no other user.
// A rule either names the operations for which it holds, or asks the table for a fact.
#include "compiler/opt/algebra.h"

#include "compiler/opt/range.h"

enum { DEPTH_LIMIT = 8, NARROWING_DEPTH = 3 };

static IrValue *left(const IrValue *value) {
    return ir_operand(value, 0);
}

static IrValue *right(const IrValue *value) {
    return ir_operand(value, 1);
}

static IrValue *constant(Algebra *algebra, Value number) {
    return ir_constant(algebra->function, number);
}

static IrValue *make(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    IrValue *value = algebra_simplify(algebra, op, a, b);
    if (value)
        return value;
    value = ir_insert_operation(algebra->function, algebra->at, op, a, b);
    value->range = range_of_value(value);
    if (algebra->numbers)
        numbers_add(algebra->numbers, value);
    return value;
}

IrValue *algebra_make(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    return make(algebra, op, a, b);
}

static IrValue *make_constant(Algebra *algebra, Op op, IrValue *a, Value k) {
    return make(algebra, op, a, constant(algebra, k));
}

// Whether it is `x + k`, and k can move outward at no cost. Across a loop's edge it would.
static bool has_loose_offset(const Algebra *algebra, const IrValue *value) {
    return ir_is_op_constant(value, OP_I32_ADD) && value->use_count <= 1 &&
           value->block->loop == algebra->at->block->loop;
}

static bool is_subtracted_from_constant(const IrValue *value) {
    return ir_is_op(value, OP_I32_SUB) && ir_is_constant(left(value));
}

static bool is_negation(const IrValue *value) {
    return ir_is_op(value, OP_I32_SUB) && ir_is_number(left(value), 0);
}

// If `a op b` only undoes the operation that made `a`, what that started from.
static IrValue *undone(Op op, const IrValue *a, const IrValue *b) {
    if (a->kind != IR_OPERATION || op_table[a->op].inverse != &op_table[op])
        return NULL;
    return right(a) == b ? left(a) : left(a) == b && op_is(a->op, OP_COMMUTES) ? right(a) : NULL;
}

// Whether `other` is 32 - count, or -count.
static bool completes_count(const IrValue *count, const IrValue *other) {
    return is_subtracted_from_constant(other) && left(other)->number % 32 == 0 &&
           right(other) == count;
}

// Where a count is 0 both shifts give x, and only | then gives x again.
static IrValue *rotation(Algebra *algebra, Op op, IrValue *up, IrValue *down) {
    if (!ir_is_op(up, OP_I32_SHL) || !ir_is_op(down, OP_I32_SHR_U) || left(up) != left(down))
        return NULL;
    if (ir_is_constant(right(up)) && ir_is_number(right(down), 32 - right(up)->number))
        return make(algebra, OP_I32_ROTL, left(up), right(up));
    if (op == OP_I32_OR && completes_count(right(up), right(down)))
        return make(algebra, OP_I32_ROTL, left(up), right(up));
    if (op == OP_I32_OR && completes_count(right(down), right(up)))
        return make(algebra, OP_I32_ROTR, left(up), right(down));
    return NULL;
}

static IrValue *add_constant(Algebra *algebra, IrValue *a, Value k) {
    if (k == 0)
        return a;
    // Reaching past a stepped counter would keep its old value alive beside it.
    if (ir_is_op_constant(a, OP_I32_ADD) && (!a->feeds_phi || right(a)->number + k == 0))
        return make_constant(algebra, OP_I32_ADD, left(a), right(a)->number + k);
    if (is_subtracted_from_constant(a))
        return make(algebra, OP_I32_SUB, constant(algebra, left(a)->number + k), right(a));
    return NULL;
}

static IrValue *add(Algebra *algebra, IrValue *a, IrValue *b) {
    if (has_loose_offset(algebra, a))
        return make(algebra, OP_I32_ADD, make(algebra, OP_I32_ADD, left(a), b), right(a));
    if (is_negation(b))
        return make(algebra, OP_I32_SUB, a, right(b));
    return undone(OP_I32_ADD, a, b);
}

static IrValue *subtract(Algebra *algebra, IrValue *a, IrValue *b) {
    if (ir_is_constant(b))
        return make_constant(algebra, OP_I32_ADD, a, -b->number);
    if (undone(OP_I32_SUB, a, b))
        return undone(OP_I32_SUB, a, b);
    if (ir_is_op(b, OP_I32_SUB) && left(b) == a)
        return right(b);
    if (is_negation(b))
        return make(algebra, OP_I32_ADD, a, right(b));
    if (has_loose_offset(algebra, a))
        return make(algebra, OP_I32_ADD, make(algebra, OP_I32_SUB, left(a), b), right(a));
    if (has_loose_offset(algebra, b) && ir_is_constant(a))
        return make(algebra, OP_I32_SUB, constant(algebra, a->number - right(b)->number), left(b));
    if (has_loose_offset(algebra, b))
        return make(algebra, OP_I32_SUB, make(algebra, OP_I32_SUB, a, left(b)), right(b));
    return NULL;
}

static bool is_power_of_two(Value k) {
    return k && !(k & (k - 1));
}

// Moving an offset out through a large factor would trade a short constant for a long one.
static IrValue *scale(Algebra *algebra, Op op, IrValue *a, Value k) {
    Value factor = op_evaluate(op, 1, k);
    if ((ir_is_op_constant(a, OP_I32_MUL) || ir_is_op_constant(a, OP_I32_SHL)) && a->use_count <= 1)
        return make_constant(algebra, OP_I32_MUL, left(a),
                             op_evaluate(a->op, factor, right(a)->number));
    if (has_loose_offset(algebra, a) && factor <= 4096)
        return make_constant(algebra, OP_I32_ADD, make_constant(algebra, op, left(a), k),
                             right(a)->number * factor);
    return NULL;
}

static IrValue *multiply(Algebra *algebra, IrValue *a, Value k) {
    if (is_power_of_two(k))
        return make_constant(algebra, OP_I32_SHL, a, __builtin_ctz(k));
    if (k == UINT32_MAX)
        return make(algebra, OP_I32_SUB, constant(algebra, 0), a);
    return scale(algebra, OP_I32_MUL, a, k);
}

static IrValue *divide(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    if (op == OP_I32_REM_U && a->range.high < b->range.low)
        return a;
    if (!ir_is_constant(b) || !is_power_of_two(b->number))
        return NULL;
    return op == OP_I32_DIV_U ? make_constant(algebra, OP_I32_SHR_U, a, __builtin_ctz(b->number))
                              : make_constant(algebra, OP_I32_AND, a, b->number - 1);
}

// Only the `wanted` bits of the value matter to its user. An operation that cannot change them is
// dropped: a mask that keeps them all, or adding, oring or xoring something that has none of them.
// Otherwise the operands are narrowed in turn, if the operation can be rebuilt for this user alone.
static IrValue *narrow(Algebra *algebra, IrValue *value, Value wanted, unsigned depth) {
    if (!ir_is_pure(value) || depth == 0)
        return value;
    Op op = value->op;
    IrValue *a = left(value), *b = ir_last_operand(value);
    if (op == OP_I32_ADD || op == OP_I32_SUB || op == OP_I32_MUL)
        wanted = range_fill_bits(wanted); // carries come from below
    else if (op != OP_I32_AND && op != OP_I32_OR && op != OP_I32_XOR)
        return value;
    if (op == OP_I32_AND ? ir_is_constant(b) && !(wanted & a->range.bits & ~b->number)
                         : op != OP_I32_MUL && !(wanted & b->range.bits))
        return value->use_count <= 1 ? narrow(algebra, a, wanted, depth - 1) : value;
    if (value->use_count > 1 || value->block != algebra->at->block)
        return value;
    IrValue *new_a = narrow(algebra, a, wanted, depth - 1);
    IrValue *new_b = narrow(algebra, b, wanted, depth - 1);
    return new_a == a && new_b == b ? value : make(algebra, op, new_a, new_b);
}

IrValue *algebra_narrow(Algebra *algebra, IrValue *value, Value wanted) {
    return narrow(algebra, value, wanted, NARROWING_DEPTH);
}

// Rebuilds `a op b` if only the wanted bits of the operands let either be simpler.
static IrValue *with_wanted_bits(Algebra *algebra, Op op, IrValue *a, Value wanted_of_a, IrValue *b,
                                 Value wanted_of_b) {
    IrValue *new_a = wanted_of_a == UINT32_MAX ? a : algebra_narrow(algebra, a, wanted_of_a);
    IrValue *new_b = algebra_narrow(algebra, b, wanted_of_b);
    return new_a == a && new_b == b ? NULL : make(algebra, op, new_a, new_b);
}

static IrValue *negated(Algebra *algebra, IrValue *comparison) {
    return make(algebra, op_opposite(comparison->op), right(comparison), left(comparison));
}

static IrValue *bitwise_constant(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    if (op == OP_I32_AND ? !(a->range.bits & ~b->number) : b->number == 0)
        return a;
    if (ir_is_op_constant(a, op))
        return make_constant(algebra, op, left(a), op_evaluate(op, right(a)->number, b->number));
    if (op == OP_I32_XOR && b->number == 1 && ir_has_flags(a, OP_COMPARES))
        return negated(algebra, a);
    return op == OP_I32_AND ? with_wanted_bits(algebra, op, a, b->number, b, UINT32_MAX) : NULL;
}

static IrValue *bitwise(Op op, IrValue *a, const IrValue *b) {
    if (op_is(op, OP_IDEMPOTENT) && ir_is_op(a, op) && (left(a) == b || right(a) == b))
        return a;
    return undone(op, a, b);
}

static IrValue *shift(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    if (!ir_is_constant(b))
        return with_wanted_bits(algebra, op, a, UINT32_MAX, b, 31);
    Value k = b->number & 31;
    if (k == 0)
        return a;
    if (op == OP_I32_ROTR)
        return make_constant(algebra, OP_I32_ROTL, a, 32 - k);
    if (k != b->number)
        return make_constant(algebra, op, a, k);
    if (op == OP_I32_SHL)
        return scale(algebra, op, a, k) ?: with_wanted_bits(algebra, op, a, UINT32_MAX >> k, b, 31);
    if (ir_is_op_constant(a, op) &&
        (op == OP_I32_ROTL || (op == OP_I32_SHR_U && right(a)->number % 32 + k < 32)))
        return make_constant(algebra, op, left(a), right(a)->number + k);
    if (op == OP_I32_SHR_U && ir_is_op(a, OP_I32_SHL) && right(a) == b)
        return make_constant(algebra, OP_I32_AND, left(a), UINT32_MAX >> k);
    return NULL;
}

static IrValue *equal_constant(Algebra *algebra, Op op, IrValue *a, Value k) {
    if (k && k == a->range.bits && is_power_of_two(k))
        return make_constant(algebra, op_opposite(op), a, 0);
    if (k == 0 && op == OP_I32_NE && a->range.high <= 1)
        return a;
    if (k == 0 && op == OP_I32_EQ && ir_has_flags(a, OP_COMPARES))
        return negated(algebra, a);
    if (k == 0 && (ir_is_op(a, OP_I32_SUB) || ir_is_op(a, OP_I32_XOR)) && a->use_count <= 1)
        return make(algebra, op, left(a), right(a));
    if (has_loose_offset(algebra, a))
        return make_constant(algebra, op, left(a), k - right(a)->number);
    return NULL;
}

// Ranges have settled every comparison in which k + 1 or k - 1 would wrap.
static IrValue *order(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    if (op == OP_I32_LE_U && ir_is_constant(b))
        return make_constant(algebra, OP_I32_LT_U, a, b->number + 1);
    if (op == OP_I32_LE_U && ir_is_constant(a))
        return make(algebra, OP_I32_LT_U, constant(algebra, a->number - 1), b);
    if (op == OP_I32_LT_U && ir_is_number(b, 1))
        return make_constant(algebra, OP_I32_EQ, a, 0);
    if (op == OP_I32_LT_U && ir_is_number(a, 0))
        return make_constant(algebra, OP_I32_NE, b, 0);
    return NULL;
}

// Whether a branch above has shown that `a op b` holds.
static bool is_known(const Algebra *algebra, Op op, const IrValue *a, const IrValue *b) {
    const IrBlock *block = algebra->at->block;
    const IrValue *same = numbers_find(algebra->numbers, op, a, b, block);
    const IrValue *opposite = numbers_find(algebra->numbers, op_opposite(op), b, a, block);
    return (same && same->range.low) || (opposite && !opposite->range.high);
}

static bool is_implied(const Algebra *algebra, Op op, const IrValue *a, const IrValue *b) {
    return is_known(algebra, op, a, b) ||
           ((op == OP_I32_LE_U || op == OP_I32_NE) && is_known(algebra, OP_I32_LT_U, a, b)) ||
           (op == OP_I32_NE && is_known(algebra, OP_I32_LT_U, b, a)) ||
           (op == OP_I32_LE_U && is_known(algebra, OP_I32_EQ, a, b));
}

static IrValue *compare(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    if (algebra->numbers && is_implied(algebra, op, a, b))
        return constant(algebra, 1);
    if (algebra->numbers && is_implied(algebra, op_opposite(op), b, a))
        return constant(algebra, 0);
    if ((op == OP_I32_EQ || op == OP_I32_NE) && ir_is_constant(b))
        return equal_constant(algebra, op, a, b->number);
    return order(algebra, op, a, b);
}

// The rules for two variable operands, which are tried both ways round.
static IrValue *commutative(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    IrValue *rotated = op == OP_I32_AND ? NULL : rotation(algebra, op, a, b);
    return rotated ?: op == OP_I32_ADD ? add(algebra, a, b) : bitwise(op, a, b);
}

static IrValue *apply_rules(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    if (op_is(op, OP_COMMUTES) && ir_is_constant(a))
        return make(algebra, op, b, a);
    if (a == b && op_is(op, OP_SAME_GIVES_0 | OP_SAME_GIVES_1 | OP_IDEMPOTENT))
        return op_is(op, OP_IDEMPOTENT) ? a : constant(algebra, op_is(op, OP_SAME_GIVES_1));
    if (op_is(op, OP_SHIFTS))
        return shift(algebra, op, a, b);
    switch (op) {
    case OP_I32_ADD:
    case OP_I32_AND:
    case OP_I32_OR:
    case OP_I32_XOR:
        if (!ir_is_constant(b))
            return commutative(algebra, op, a, b) ?: commutative(algebra, op, b, a);
        return op == OP_I32_ADD ? add_constant(algebra, a, b->number)
                                : bitwise_constant(algebra, op, a, b);
    case OP_I32_SUB: return subtract(algebra, a, b);
    case OP_I32_MUL: return ir_is_constant(b) ? multiply(algebra, a, b->number) : NULL;
    case OP_I32_DIV_U:
    case OP_I32_REM_U: return divide(algebra, op, a, b);
    default: return op_is(op, OP_COMPARES) ? compare(algebra, op, a, b) : NULL;
    }
}

IrValue *algebra_simplify(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    IrRange range = range_of_operation(op, a->range, b->range);
    if (range_is_single(range) && !range_may_trap(op, b->range))
        return constant(algebra, range.low);
    IrValue *result = NULL;
    if (algebra->depth++ < DEPTH_LIMIT)
        result = apply_rules(algebra, op, a, b);
    algebra->depth--;
    if (!result && algebra->numbers)
        result = numbers_find(algebra->numbers, op, a, b, algebra->at->block);
    return result;
}
