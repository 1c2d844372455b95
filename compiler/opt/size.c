#include "compiler/opt/size.h"

#include "compiler/ir/edit.h"

// Whether machines do it within the instruction that follows: a branch's comparison, or the scaling
// or the offset of an address.
static bool is_absorbed(const IrValue *value) {
    const IrValue *user = value->next;
    if (value->use_count != 1 || !user || !user->operand_count || user->operands[0] != value)
        return false;
    if (ir_has_flags(value, OP_COMPARES))
        return user->kind == IR_BRANCH;
    if (ir_is_op_constant(value, OP_I32_SHL))
        return ir_is_access(user) || (ir_is_op(user, OP_I32_ADD) && is_absorbed(user));
    return ir_is_op(value, OP_I32_ADD) && ir_is_access(user);
}

uint32_t size_of_block(const IrBlock *block, uint32_t limit) {
    uint32_t size = 0;
    for (const IrValue *value = block->last; value && size <= limit; value = value->previous) {
        if (ir_is_call(value))
            size += 1 + value->operand_count;
        else if (value->kind == IR_SWITCH)
            size += size_of_switch(value);
        else if (value->kind != IR_PARAMETER && value->kind != IR_PHI && value->kind != IR_JUMP)
            size += !is_absorbed(value);
    }
    return size;
}

uint32_t size_of_function(const IrFunction *function) {
    uint32_t size = 0;
    IR_EACH_BLOCK (block, function)
        size += size_of_block(block, UINT32_MAX);
    return size;
}
