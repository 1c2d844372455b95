// Each rule is written for the operation on 32 bits, and serves for its twin too.
#include "compiler/opt/range.h"

typedef unsigned __int128 Unwrapped;

// Lets the interval and the bits inform each other. An empty range is of code that never runs.
static IrRange make(Value low, Value high, Value bits) {
    bits &= range_fill_bits(high);
    high = MIN(high, bits);
    return low >= high ? range_of_number(high) : (IrRange){low, high, bits};
}

static IrRange between(Value low, Value high) {
    return make(low, high, UINT64_MAX);
}

// The bounds may have wrapped, as long as both did so equally often.
static IrRange wrapped(ValueType type, Unwrapped low, Unwrapped high, Value bits) {
    Value mask = type_mask(type);
    return (low | mask) == (high | mask) ? make(low & mask, high & mask, bits)
                                         : make(0, mask, bits);
}

static IrRange truth(bool always, bool never) {
    return make(always, !never, 1);
}

static unsigned trailing_zeros(Value bits) {
    return bits ? __builtin_ctzll(bits) : 64;
}

static Value bits_from(unsigned lowest) {
    return lowest < 64 ? UINT64_MAX << lowest : 0;
}

// An operation reads only the bits of its type, and may have been moved above the proof that there
// are no others.
static IrRange as_type(IrRange range, ValueType type) {
    return range.high > type_mask(type) ? wrapped(type, range.low, range.high, range.bits) : range;
}

// Flipping the sign bit turns the signed order into the unsigned one, and back.
static IrRange flip_sign(IrRange range, ValueType type) {
    Value sign = range_signed_limit(type) + 1;
    return wrapped(type, (Unwrapped)range.low + sign, (Unwrapped)range.high + sign, UINT64_MAX);
}

static Op unsigned_form(Op op) {
    return (Op)(op_table[op].without_sign - op_table);
}

Op range_drop_sign(Op op, IrRange a, IrRange b) {
    Value highest = op_is(op, OP_SHIFTS) ? a.high : MAX(a.high, b.high);
    bool has_no_sign = op_table[op].without_sign && highest <= range_signed_limit(op_type(op));
    return has_no_sign ? unsigned_form(op) : op;
}

IrRange range_intersection(IrRange a, IrRange b) {
    return make(MAX(a.low, b.low), MIN(a.high, b.high), a.bits & b.bits);
}

bool range_decides(const IrValue *terminator, IrRange range, uint32_t *successor) {
    if (terminator->kind == IR_BRANCH) {
        *successor = range.high == 0;
        return range.low > 0 || range.high == 0;
    }
    *successor = ir_case_of(terminator->cases, range.low);
    return range_is_single(range) || range.low >= terminator->cases->count ||
           terminator->block->successor_count == 1;
}

bool range_may_trap(Op op, IrRange a, IrRange b) {
    TrapCondition traps = op_table[op].traps;
    if (traps == TRAPS_NEVER)
        return false;
    if (range_is_single(a) && range_is_single(b))
        return op_trap(op, a.low, b.low);
    ValueType type = op_type(op);
    Value least = range_signed_limit(type) + 1;
    a = as_type(a, type);
    b = as_type(b, type);
    if (traps == TRAPS_ON_BAD_QUOTIENT)
        return b.low == 0 || (b.high == type_mask(type) && a.low <= least && least <= a.high);
    return traps != TRAPS_ON_ZERO_DIVISOR || b.low == 0;
}

static IrRange shifted(Op op, IrRange a, IrRange count) {
    ValueType type = op_type(op);
    Op kind = op_for(op, TYPE_I32);
    if (!range_is_single(count))
        return between(0, kind == OP_I32_SHR_U || !a.high ? a.high : type_mask(type));
    Value n = count.low % type_bits(type), bits = op_evaluate(op, a.bits, n);
    if (kind == OP_I32_SHL)
        return wrapped(type, (Unwrapped)a.low << n, (Unwrapped)a.high << n, bits);
    return kind == OP_I32_SHR_U ? make(a.low >> n, a.high >> n, bits)
                                : make(0, type_mask(type), bits);
}

static IrRange range_by_facts(Op op, IrRange a, IrRange b) {
    ValueType type = op_type(op);
    if (op_is(op, OP_SIGNED_ORDER))
        return range_of_operation(unsigned_form(op), flip_sign(a, type), flip_sign(b, type));
    if (op_is(op, OP_SHIFTS))
        return shifted(op, a, b);
    if (op_is(op, OP_SIGN_EXTENDS) && a.high <= op_mask(op) >> 1)
        return a;
    if (op_is(op, OP_COUNTS_BITS))
        return between(0, type_bits(type));
    return op_is(op, OP_BOOLEAN) ? truth(false, false) : ir_range_of_type(op_table[op].result);
}

IrRange range_of_operation(Op op, IrRange a, IrRange b) {
    if (range_is_single(a) && range_is_single(b) && !op_trap(op, a.low, b.low))
        return range_of_number(op_evaluate(op, a.low, b.low));
    ValueType type = op_type(op);
    a = as_type(a, type);
    b = as_type(b, type);
    op = range_drop_sign(op, a, b);
    Value either = a.bits | b.bits, mask = type_mask(type);
    bool differ = a.high < b.low || b.high < a.low || (range_is_single(b) && b.low & ~a.bits);
    switch (op_for(op, TYPE_I32)) {
    case OP_I32_ADD:
        return wrapped(type, (Unwrapped)a.low + b.low, (Unwrapped)a.high + b.high,
                       a.bits & b.bits ? bits_from(trailing_zeros(either)) : either);
    case OP_I32_SUB:
        return wrapped(type, (Unwrapped)a.low - b.high, (Unwrapped)a.high - b.low,
                       bits_from(trailing_zeros(either)));
    case OP_I32_MUL:
        return wrapped(type, (Unwrapped)a.low * b.low, (Unwrapped)a.high * b.high,
                       bits_from(trailing_zeros(a.bits) + trailing_zeros(b.bits)));
    case OP_I32_DIV_U: return between(a.low / MAX(b.high, 1), a.high / MAX(b.low, 1));
    case OP_I32_REM_U: return between(0, MIN(a.high, b.high - 1));
    case OP_I32_REM_S: return between(0, a.high <= range_signed_limit(type) ? a.high : mask);
    case OP_I32_AND: return make(0, MIN(a.high, b.high), a.bits & b.bits);
    case OP_I32_OR: return make(MAX(a.low, b.low), mask, either);
    case OP_I32_XOR: return make(0, mask, either);
    case OP_I32_EQ: return truth(false, differ);
    case OP_I32_NE: return truth(differ, false);
    case OP_I32_LT_U: return truth(a.high < b.low, a.low >= b.high);
    case OP_I32_LE_U: return truth(a.high <= b.low, a.low > b.high);
    case OP_I32_WRAP_I64: return wrapped(TYPE_I32, a.low, a.high, a.bits);
    default: return range_by_facts(op, a, b);
    }
}

static IrRange without(IrRange range, Value number) {
    if (range_is_single(range))
        return range;
    return make(range.low + (range.low == number), range.high - (range.high == number), range.bits);
}

// Narrows one side of `left op right`, which holds.
static IrRange compared(Op op, IrRange own, IrRange other, bool is_left) {
    ValueType type = op_type(op);
    if (MAX(own.high, other.high) > type_mask(type))
        return own;
    if (op_is(op, OP_SIGNED_ORDER)) {
        IrRange flipped =
            compared(unsigned_form(op), flip_sign(own, type), flip_sign(other, type), is_left);
        return range_intersection(own, flip_sign(flipped, type));
    }
    op = op_for(op, TYPE_I32);
    if (op == OP_I32_NE)
        return range_is_single(other) ? without(own, other.low) : own;
    if (op == OP_I32_EQ)
        return range_intersection(own, other);
    if (op != OP_I32_LT_U && op != OP_I32_LE_U)
        return own;
    if (is_left)
        return make(own.low, MIN(own.high, other.high - (op == OP_I32_LT_U)), own.bits);
    return make(MAX(own.low, other.low + (op == OP_I32_LT_U)), own.high, own.bits);
}

static IrRange range_where(const IrValue *value, IrRange range, const IrValue *condition,
                           bool holds) {
    if (ir_is_constant(value))
        return range;
    if (value == condition)
        return holds ? without(range, 0) : range_of_number(0);
    for (uint32_t side = 0; side < 2 && ir_has_flags(condition, OP_COMPARES); side++)
        if (ir_operand(condition, side) == value)
            range = compared(holds ? condition->op : op_opposite(condition->op), range,
                             ir_operand(condition, !side)->range, side != holds);
    if (ir_is_op(value, OP_READ) && range.high < UINT32_MAX)
        return make(range.low, range.high, UINT8_MAX);
    return range;
}

IrRange range_on_edge(const IrValue *value, IrRange range, const IrBlock *from,
                      uint32_t successor) {
    const IrValue *last = from->last;
    if (last->kind == IR_BRANCH)
        return range_where(value, range, ir_operand(last, 0), successor == 0);
    if (last->kind != IR_SWITCH || ir_operand(last, 0) != value || ir_is_constant(value))
        return range;
    IrSpan span = last->cases->spans[successor];
    return range_intersection(range, between(span.first, span.last));
}

static IrRange range_of_arm(const IrValue *select, uint32_t index) {
    const IrValue *arm = ir_operand(select, index);
    return range_where(arm, arm->range, ir_operand(select, 2), index == 0);
}

IrRange range_of_value(const IrValue *value) {
    if (op_is(value->op, OP_ARITHMETIC))
        return range_of_operation(value->op, ir_operand(value, 0)->range,
                                  ir_last_operand(value)->range);
    if (value->op == OP_SELECT)
        return ir_range_union(range_of_arm(value, 0), range_of_arm(value, 1));
    return op_is(value->op, OP_ZERO_EXTENDS) ? between(0, op_mask(value->op))
                                             : ir_range_of_type(op_table[value->op].result);
}
