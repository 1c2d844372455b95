#include "compiler/opt/splice.h"

#include "compiler/ir/edit.h"
#include "compiler/ir/tidy.h"

typedef struct {
    IrFunction *caller;
    const IrFunction *callee;
    IrValue **values; // the copies, by the callee's ids
    IrBlock **blocks;
} Splice;

static IrValue *copy_of(const Splice *splice, const IrValue *value) {
    return ir_is_constant(value) ? ir_constant(splice->caller, value->number)
                                 : splice->values[value->id];
}

static void copy_values(Splice *splice, const IrBlock *block, const IrValue *call) {
    IrBlock *copy = splice->blocks[block->id];
    ir_mirror_phis(splice->caller, block, copy);
    IrValue *phi = copy->first;
    IR_EACH_VALUE (value, block) {
        if (value->kind == IR_PARAMETER) {
            splice->values[value->id] = ir_operand(call, value->number);
        } else if (value->kind == IR_PHI) {
            splice->values[value->id] = phi;
            phi = phi->next;
        } else {
            IrValue *clone = splice->values[value->id] = ir_clone(splice->caller, value);
            for (uint32_t i = 0; i < clone->operand_count; i++)
                clone->operands[i] = copy_of(splice, clone->operands[i]);
            if (ir_is_coroutine_step(clone))
                clone->number += splice->caller->coroutine_count;
            ir_append(copy, clone);
        }
    }
}

static void copy_edges(Splice *splice, const IrBlock *block) {
    for (uint32_t i = 0; i < block->successor_count; i++) {
        const IrBlock *to = block->successors[i];
        uint32_t slot =
            ir_add_edge(splice->caller, splice->blocks[block->id], splice->blocks[to->id]);
        IR_EACH_PHI (phi, to)
            splice->values[phi->id]->operands[slot] =
                copy_of(splice, phi->operands[block->successor_slots[i]]);
    }
}

// Appends the copies to the caller's blocks, and leads `from` into them.
static void copy_body(IrFunction *caller, IrBlock *from, const IrValue *call) {
    const IrFunction *callee = call->callee;
    g_autofree IrValue **values = g_new(IrValue *, callee->value_count);
    g_autofree IrBlock **blocks = g_new0(IrBlock *, callee->block_count);
    Splice splice = {caller, callee, values, blocks};
    IR_EACH_BLOCK (block, callee) {
        blocks[block->id] = ir_block_new(caller);
        copy_values(&splice, block, call);
    }
    IR_EACH_BLOCK (block, callee)
        copy_edges(&splice, block);
    ir_end_with_jump(caller, from, blocks[0], call->position);
    caller->coroutine_count += callee->coroutine_count;
}

// A return that is never reached stays one, but must suit its new function.
static void return_nothing(IrFunction *function, IrValue *old) {
    IrValue *end = ir_value_new(function, IR_RETURN, function->has_result, old->position);
    if (function->has_result)
        end->operands[0] = ir_constant(function, 0);
    ir_insert_before(old, end);
    ir_remove(old);
}

void splice_call(IrFunction *caller, IrValue *call) {
    IrBlock *before = call->block, *after = ir_block_new(caller);
    ir_move_tail(caller, call->next, after);
    IrValue *result = call->use_count ? ir_phi_new(caller, after, call->position) : NULL;
    if (result)
        result->range = call->range;
    ir_remove(call);
    call->replacement = result;
    copy_body(caller, before, call);
    for (uint32_t id = after->id + 1; id < caller->block_count; id++) {
        IrValue *end = caller->blocks[id]->last;
        if (end->kind != IR_RETURN)
            continue;
        if (ir_ends_in_trap(end->block)) {
            return_nothing(caller, end);
            continue;
        }
        uint32_t slot = ir_add_edge(caller, end->block, after);
        if (result)
            result->operands[slot] = end->operands[0];
        end->kind = IR_JUMP;
        end->operand_count = 0;
    }
}

IrFunction *splice_snapshot(IrFunction *function) {
    uint32_t position = function->blocks[0]->first->position;
    IrFunction *copy =
        ir_function_new(function->arena, function->name, function->parameter_count, position);
    IrValue *call = ir_value_new(copy, IR_CALL, function->parameter_count, position);
    call->callee = function;
    IR_EACH_VALUE (parameter, copy->blocks[0])
        call->operands[parameter->number] = parameter;
    copy_body(copy, copy->blocks[0], call);
    ir_tidy(copy);
    return copy;
}
