// Gives each branch its own comparison, and each access its own address arithmetic, directly
// before it. A loop's test can then be copied whole when the loop is inverted, with no phi for its
// outcome. Value numbering shares them again later, and the back end decides what its ISA absorbs.
#include "compiler/opt/passes.h"

static bool is_scaled_index(const IrValue *value, const IrValue *access) {
    return ir_is_op_constant(value, OP_I32_SHL) &&
           value->operands[1]->number == (Value)__builtin_ctz(op_width(access->op));
}

static bool takes_in(const IrValue *user) {
    if (user->kind == IR_BRANCH)
        return ir_has_flags(user->operands[0], OP_COMPARES);
    return ir_is_access(user) &&
           (ir_is_op(user->operands[0], OP_I32_ADD) || is_scaled_index(user->operands[0], user));
}

static IrValue *own_copy(IrFunction *function, IrValue *user, uint32_t index) {
    IrValue *copy = ir_clone(function, user->operands[index]);
    copy->position = user->position;
    ir_insert_before(user, copy);
    return user->operands[index] = copy;
}

// The side of an address that is an index scaled by the access's width, or -1.
static int scaled_side(const IrValue *access) {
    const IrValue *address = access->operands[0];
    for (int side = 0; address->op == OP_I32_ADD && side < 2; side++)
        if (is_scaled_index(address->operands[side], access))
            return side;
    return -1;
}

static bool is_private(const IrValue *value, const IrValue *user) {
    return value->use_count == 1 && value->block == user->block;
}

static bool make_private(IrFunction *function, IrValue *user) {
    const IrValue *operand = user->operands[0];
    int side = user->kind == IR_BRANCH ? -1 : scaled_side(user);
    if (is_private(operand, user) && (side < 0 || is_private(operand->operands[side], user)))
        return false;
    IrValue *copy = own_copy(function, user, 0);
    if (side >= 0)
        own_copy(function, copy, side);
    return true;
}

// A value that something else needs too is computed anyway, and is then cheapest to use as it is.
bool opt_unshare(const IrProgram *program, IrFunction *function) {
    g_autofree uint32_t *taken_in = g_new0(uint32_t, function->value_count);
    IR_EACH_VALUE_OF (value, function)
        if (takes_in(value))
            taken_in[value->operands[0]->id]++;
    bool changed = false;
    IR_EACH_VALUE_OF (value, function)
        if (takes_in(value) && taken_in[value->operands[0]->id] == value->operands[0]->use_count)
            changed |= make_private(function, value);
    if (changed)
        opt_remove_dead(program, function);
    return changed;
}
