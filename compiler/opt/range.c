#include "compiler/opt/range.h"

// Lets the interval and the bits inform each other. An empty range is of code that never runs.
static IrRange make(Value low, Value high, Value bits) {
    bits &= range_fill_bits(high);
    high = MIN(high, bits);
    return low >= high ? (IrRange){high, high, high} : (IrRange){low, high, bits};
}

// The bounds may have wrapped, as long as both did so equally often.
static IrRange wrapped(uint64_t low, uint64_t high, Value bits) {
    return low >> 32 == high >> 32 ? make(low, high, bits) : make(0, UINT32_MAX, bits);
}

static IrRange truth(bool always, bool never) {
    return make(always, !never, 1);
}

static unsigned trailing_zeros(Value bits) {
    return bits ? __builtin_ctz(bits) : 32;
}

static Value bits_from(unsigned lowest) {
    return lowest < 32 ? UINT32_MAX << lowest : 0;
}

IrRange range_intersection(IrRange a, IrRange b) {
    return make(MAX(a.low, b.low), MIN(a.high, b.high), a.bits & b.bits);
}

static IrRange shifted(Op op, IrRange a, IrRange count) {
    if (!range_is_single(count))
        return op == OP_I32_SHR_U ? make(0, a.high, UINT32_MAX)
                                  : make(0, a.high ? UINT32_MAX : 0, ~0U);
    Value n = count.low & 31, bits = op_evaluate(op, a.bits, n);
    if (op == OP_I32_SHL)
        return wrapped((uint64_t)a.low << n, (uint64_t)a.high << n, bits);
    return op == OP_I32_SHR_U ? make(a.low >> n, a.high >> n, bits) : make(0, UINT32_MAX, bits);
}

IrRange range_of_operation(Op op, IrRange a, IrRange b) {
    if (range_is_single(a) && range_is_single(b) && !op_trap(op, a.low, b.low)) {
        Value result = op_evaluate(op, a.low, b.low);
        return (IrRange){result, result, result};
    }
    Value either = a.bits | b.bits;
    bool differ = a.high < b.low || b.high < a.low || (range_is_single(b) && b.low & ~a.bits);
    switch (op) {
    case OP_I32_ADD:
        return wrapped((uint64_t)a.low + b.low, (uint64_t)a.high + b.high,
                       a.bits & b.bits ? bits_from(trailing_zeros(either)) : either);
    case OP_I32_SUB:
        return wrapped((uint64_t)a.low - b.high, (uint64_t)a.high - b.low,
                       bits_from(trailing_zeros(either)));
    case OP_I32_MUL:
        return wrapped((uint64_t)a.low * b.low, (uint64_t)a.high * b.high,
                       bits_from(trailing_zeros(a.bits) + trailing_zeros(b.bits)));
    case OP_I32_DIV_U: return make(a.low / MAX(b.high, 1), a.high / MAX(b.low, 1), UINT32_MAX);
    case OP_I32_REM_U: return make(0, MIN(a.high, b.high - 1), UINT32_MAX);
    case OP_I32_AND: return make(0, MIN(a.high, b.high), a.bits & b.bits);
    case OP_I32_OR: return make(MAX(a.low, b.low), UINT32_MAX, either);
    case OP_I32_XOR: return make(0, UINT32_MAX, either);
    case OP_I32_EQ: return truth(false, differ);
    case OP_I32_NE: return truth(differ, false);
    case OP_I32_LT_U: return truth(a.high < b.low, a.low >= b.high);
    case OP_I32_LE_U: return truth(a.high <= b.low, a.low > b.high);
    case OP_I32_SHL:
    case OP_I32_SHR_U:
    case OP_I32_ROTL:
    case OP_I32_ROTR: return shifted(op, a, b);
    default: return op_is(op, OP_BOOLEAN) ? truth(false, false) : IR_ANY;
    }
}

IrRange range_of_value(const IrValue *value) {
    if (op_is(value->op, OP_ARITHMETIC))
        return range_of_operation(value->op, ir_operand(value, 0)->range,
                                  ir_last_operand(value)->range);
    return op_is(value->op, OP_ZERO_EXTENDS) ? make(0, op_mask(value->op), UINT32_MAX) : IR_ANY;
}

static IrRange without(IrRange range, Value number) {
    if (range_is_single(range))
        return range;
    return make(range.low + (range.low == number), range.high - (range.high == number), range.bits);
}

// Narrows one side of `left op right`, which holds.
static IrRange compared(Op op, IrRange own, IrRange other, bool is_left) {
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

IrRange range_on_edge(const IrValue *value, IrRange range, const IrBlock *from,
                      uint32_t successor) {
    if (from->last->kind != IR_BRANCH || ir_is_constant(value))
        return range;
    const IrValue *condition = ir_operand(from->last, 0);
    if (value == condition)
        return successor ? make(0, 0, 0) : without(range, 0);
    for (uint32_t side = 0; side < 2 && ir_has_flags(condition, OP_COMPARES); side++)
        if (ir_operand(condition, side) == value)
            range = compared(successor ? op_opposite(condition->op) : condition->op, range,
                             ir_operand(condition, !side)->range, side == successor);
    if (ir_is_op(value, OP_READ) && range.high < UINT32_MAX)
        return make(range.low, range.high, UINT8_MAX);
    return range;
}
