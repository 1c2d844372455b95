// The rules for sums, products, shifts and masks. rules.h says how they are written.
#include "compiler/opt/rules.h"

enum { DEPTH_LIMIT = 8 };

static bool is_subtracted_from_constant(const Algebra *algebra, const IrValue *value) {
    return is(algebra, value, SUB) && ir_is_constant(left(value));
}

static bool is_negation(const Algebra *algebra, const IrValue *value) {
    return is(algebra, value, SUB) && ir_is_number(left(value), 0);
}

// If `a op b` only undoes the operation that made `a`, what that started from.
static IrValue *undone(const Algebra *algebra, Op op, const IrValue *a, const IrValue *b) {
    if (a->kind != IR_OPERATION || op_table[a->op].inverse != &op_table[op_for(op, algebra->type)])
        return NULL;
    return right(a) == b ? left(a) : left(a) == b && op_is(a->op, OP_COMMUTES) ? right(a) : NULL;
}

// Whether `other` is -count, or the type's bits less the count.
static bool completes_count(const Algebra *algebra, const IrValue *count, const IrValue *other) {
    return is_subtracted_from_constant(algebra, other) &&
           left(other)->number % type_bits(algebra->type) == 0 && right(other) == count;
}

// Where a count is 0 both shifts give x, and only | then gives x again.
static IrValue *rotation(Algebra *algebra, Op op, IrValue *up, IrValue *down) {
    if (!is(algebra, up, SHL) || !is(algebra, down, SHR_U) || left(up) != left(down))
        return NULL;
    if (ir_is_constant(right(up)) &&
        ir_is_number(right(down), type_bits(algebra->type) - right(up)->number))
        return make(algebra, ROTL, left(up), right(up));
    if (op == OR && completes_count(algebra, right(up), right(down)))
        return make(algebra, ROTL, left(up), right(up));
    if (op == OR && completes_count(algebra, right(down), right(up)))
        return make(algebra, ROTR, left(up), right(down));
    return NULL;
}

static IrValue *add_constant(Algebra *algebra, IrValue *a, Value k) {
    if (k == 0)
        return a;
    // Reaching past a stepped counter would keep its old value alive beside it.
    if (is_with_constant(algebra, a, ADD) &&
        (!a->feeds_phi || right(a)->number == (-k & all_ones(algebra))))
        return make_constant(algebra, ADD, left(a), right(a)->number + k);
    if (is_subtracted_from_constant(algebra, a))
        return make(algebra, SUB, constant(algebra, left(a)->number + k), right(a));
    return NULL;
}

static IrValue *add(Algebra *algebra, IrValue *a, IrValue *b) {
    if (has_loose_offset(algebra, a))
        return make(algebra, ADD, make(algebra, ADD, left(a), b), right(a));
    if (is_negation(algebra, b))
        return make(algebra, SUB, a, right(b));
    return undone(algebra, ADD, a, b);
}

static IrValue *subtract(Algebra *algebra, IrValue *a, IrValue *b) {
    if (ir_is_constant(b))
        return make_constant(algebra, ADD, a, -b->number);
    if (undone(algebra, SUB, a, b))
        return undone(algebra, SUB, a, b);
    if (is(algebra, b, SUB) && left(b) == a)
        return right(b);
    if (is_negation(algebra, b))
        return make(algebra, ADD, a, right(b));
    if (has_loose_offset(algebra, a))
        return make(algebra, ADD, make(algebra, SUB, left(a), b), right(a));
    if (has_loose_offset(algebra, b) && ir_is_constant(a))
        return make(algebra, SUB, constant(algebra, a->number - right(b)->number), left(b));
    if (has_loose_offset(algebra, b))
        return make(algebra, SUB, make(algebra, SUB, a, left(b)), right(b));
    return NULL;
}

// Moving an offset out through a large factor would trade a short constant for a long one.
static IrValue *scale(Algebra *algebra, Op op, IrValue *a, Value k) {
    Value factor = op_evaluate(op_for(op, algebra->type), 1, k);
    if ((is_with_constant(algebra, a, MUL) || is_with_constant(algebra, a, SHL)) &&
        a->use_count <= 1)
        return make_constant(algebra, MUL, left(a), op_evaluate(a->op, factor, right(a)->number));
    if (has_loose_offset(algebra, a) && factor <= 4096)
        return make_constant(algebra, ADD, make_constant(algebra, op, left(a), k),
                             right(a)->number * factor);
    return NULL;
}

static IrValue *multiply(Algebra *algebra, IrValue *a, Value k) {
    if (is_power_of_two(k))
        return make_constant(algebra, SHL, a, __builtin_ctzll(k));
    if (k == all_ones(algebra))
        return make(algebra, SUB, constant(algebra, 0), a);
    return scale(algebra, MUL, a, k);
}

static IrValue *divide(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    if (op == REM_U && a->range.high < b->range.low)
        return a;
    if (!ir_is_constant(b) || !is_power_of_two(b->number))
        return NULL;
    return op == DIV_U ? make_constant(algebra, SHR_U, a, __builtin_ctzll(b->number))
                       : make_constant(algebra, AND, a, b->number - 1);
}

static IrValue *bitwise_constant(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    if (op == AND ? !(a->range.bits & ~b->number) : b->number == 0)
        return a;
    if (is_with_constant(algebra, a, op))
        return make_constant(algebra, op, left(a), op_evaluate(a->op, right(a)->number, b->number));
    if (op == AND && algebra->type == TYPE_I64 && b->number == UINT32_MAX)
        return algebra_make(algebra, OP_I32_WRAP_I64, a, a);
    if (op == XOR && b->number == 1 && ir_has_flags(a, OP_COMPARES))
        return rules_negate(algebra, a);
    return op == AND ? rules_want_bits(algebra, op, a, b->number, b, all_ones(algebra)) : NULL;
}

static IrValue *bitwise(const Algebra *algebra, Op op, IrValue *a, const IrValue *b) {
    if (op_is(op, OP_IDEMPOTENT) && is(algebra, a, op) && (left(a) == b || right(a) == b))
        return a;
    return undone(algebra, op, a, b);
}

// The shifts to the right undo one to the left, but for the bits at the top.
static IrValue *shift_back(Algebra *algebra, Op op, IrValue *x, Value k) {
    if (op == SHR_U)
        return make_constant(algebra, AND, x, all_ones(algebra) >> k);
    if (op != SHR_S || k % 8)
        return NULL;
    Op extension =
        algebra_find_extension(OP_ARITHMETIC, algebra->type, (type_bits(algebra->type) - k) / 8);
    return extension == OP_COUNT ? NULL : make(algebra, extension, x, x);
}

static IrValue *shift(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    Value bits = type_bits(algebra->type), ones = all_ones(algebra);
    if (!ir_is_constant(b))
        return rules_want_bits(algebra, op, a, ones, b, bits - 1);
    Value k = b->number % bits;
    if (k == 0)
        return a;
    if (op == ROTR)
        return make_constant(algebra, ROTL, a, bits - k);
    if (k != b->number)
        return make_constant(algebra, op, a, k);
    if (op == SHL)
        return scale(algebra, op, a, k) ?: rules_want_bits(algebra, op, a, ones >> k, b, bits - 1);
    if (is_with_constant(algebra, a, op) && (op == ROTL || right(a)->number % bits + k < bits))
        return make_constant(algebra, op, left(a), right(a)->number + k);
    return is(algebra, a, SHL) && right(a) == b ? shift_back(algebra, op, left(a), k) : NULL;
}

// The rules for two variable operands, which are tried both ways round.
static IrValue *commutative(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    IrValue *rotated = op == AND ? NULL : rotation(algebra, op, a, b);
    return rotated ?: op == ADD ? add(algebra, a, b) : bitwise(algebra, op, a, b);
}

static IrValue *apply_rules(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    if (op_is(op, OP_COMMUTES) && ir_is_constant(a))
        return make(algebra, op, b, a);
    if (a == b && op_is(op, OP_SAME_GIVES_0 | OP_SAME_GIVES_1 | OP_IDEMPOTENT))
        return op_is(op, OP_IDEMPOTENT) ? a : constant(algebra, op_is(op, OP_SAME_GIVES_1));
    if (op_is(op, OP_SHIFTS))
        return shift(algebra, op, a, b);
    if (op_is(op, OP_SIGN_EXTENDS))
        return rules_extend(algebra, op, a);
    switch (op) {
    case ADD:
    case AND:
    case OR:
    case XOR:
        if (!ir_is_constant(b))
            return commutative(algebra, op, a, b) ?: commutative(algebra, op, b, a);
        return op == ADD ? add_constant(algebra, a, b->number)
                         : bitwise_constant(algebra, op, a, b);
    case SUB: return subtract(algebra, a, b);
    case MUL: return ir_is_constant(b) ? multiply(algebra, a, b->number) : NULL;
    case DIV_U:
    case REM_U: return divide(algebra, op, a, b);
    case OP_I32_WRAP_I64: return rules_wrap(algebra, a);
    default: return op_is(op, OP_COMPARES) ? rules_compare(algebra, op, a, b) : NULL;
    }
}

static IrValue *rewrite(Algebra *algebra, Op op, IrValue *a, IrValue *b, IrRange result) {
    Op cheaper = range_drop_sign(op, a->range, b->range);
    if (cheaper != op)
        return algebra_make(algebra, cheaper, a, b);
    op = without_width(op);
    return (algebra->type == TYPE_I64 ? rules_shrink(algebra, op, a, b, result) : NULL)
               ?: apply_rules(algebra, op, a, b);
}

IrValue *algebra_simplify(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    IrRange range = range_of_operation(op, a->range, b->range);
    if (range_is_single(range) && !range_may_trap(op, a->range, b->range))
        return ir_constant(algebra->function, range.low);
    Algebra inner = *algebra;
    inner.type = op_type(op);
    IrValue *result = inner.depth++ < DEPTH_LIMIT ? rewrite(&inner, op, a, b, range) : NULL;
    if (!result && algebra->numbers)
        result = numbers_find(algebra->numbers, op, a, b, algebra->at->block);
    return result;
}

IrValue *algebra_make(Algebra *algebra, Op op, IrValue *a, IrValue *b) {
    IrValue *value = algebra_simplify(algebra, op, a, b);
    if (value)
        return value;
    value = ir_insert_operation(algebra->function, algebra->at, op, a, b);
    value->range = range_of_value(value);
    if (algebra->numbers)
        numbers_add(algebra->numbers, value);
    return value;
}
