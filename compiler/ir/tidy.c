#include "compiler/ir/tidy.h"

#include "compiler/ir/edit.h"

#include <string.h>

// Walks depth first, last successor first, so that the order follows the source. It fills `order`
// backwards from its end, and gives the index of the first block.
static uint32_t walk(const IrFunction *function, IrBlock **order, uint32_t *visits) {
    uint32_t depth = 0, first = function->block_count;
    order[depth++] = function->blocks[0]; // the stack grows from the other end
    visits[0] = 1;
    while (depth) {
        IrBlock *block = order[depth - 1];
        if (visits[block->id] > block->successor_count) {
            depth--;
            order[--first] = block;
            continue;
        }
        IrBlock *successor = block->successors[block->successor_count - visits[block->id]++];
        if (!visits[successor->id]) {
            visits[successor->id] = 1;
            order[depth++] = successor;
        }
    }
    return first;
}

void ir_order_blocks(IrFunction *function) {
    if (function->is_ordered)
        return;
    g_autofree IrBlock **order = g_new(IrBlock *, function->block_count);
    g_autofree uint32_t *visits = g_new0(uint32_t, function->block_count);
    uint32_t first = walk(function, order, visits);
    for (uint32_t i = 0; i < function->block_count; i++) {
        if (!visits[i]) {
            ir_remove_edges(function, function->blocks[i]);
            function->blocks[i]->id = IR_UNREACHABLE;
        }
    }
    function->block_count -= first;
    memcpy(function->blocks, order + first, function->block_count * sizeof *order);
    for (uint32_t i = 0; i < function->block_count; i++)
        function->blocks[i]->id = i;
    function->is_ordered = true;
}

bool ir_is_entered_from_below(const IrBlock *block) {
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        if (block->predecessors[i]->id >= block->id)
            return true;
    return false;
}

IrValue *ir_phi_sole_operand(const IrValue *phi) {
    IrValue *sole = NULL;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        IrValue *operand = ir_operand(phi, i);
        if (operand == phi || operand == sole)
            continue;
        if (sole)
            return NULL;
        sole = operand;
    }
    return sole;
}

static bool remove_needless_phis(GPtrArray *phis) {
    guint count = phis->len, kept = 0;
    for (guint i = 0; i < count; i++) {
        IrValue *phi = phis->pdata[i], *sole = ir_phi_sole_operand(phi);
        if (sole)
            ir_replace(phi, sole);
        else
            phis->pdata[kept++] = phi;
    }
    g_ptr_array_set_size(phis, (gint)kept);
    return kept < count;
}

static void note_call(IrFunction *function, IrValue *call) {
    if (function->call_count == function->call_room) {
        function->call_room = MAX(4, 2 * function->call_room);
        IR_GROW(function, function->calls, function->call_count, function->call_room);
    }
    function->calls[function->call_count++] = call;
}

void ir_tidy(IrFunction *function) {
    function->call_count = 0;
    function->idle_passes = 0;
    ir_order_blocks(function);
    g_autoptr(GPtrArray) phis = g_ptr_array_new();
    IR_EACH_BLOCK (block, function)
        IR_EACH_PHI (phi, block)
            g_ptr_array_add(phis, phi);
    while (remove_needless_phis(phis))
        continue;
    // A value stands before all its users but phis, so those are counted afterwards.
    IR_EACH_VALUE_OF (value, function) {
        value->use_count = 0;
        value->feeds_phi = false;
        if (ir_is_call(value))
            note_call(function, value);
        for (uint32_t i = 0; value->kind != IR_PHI && i < value->operand_count; i++)
            ir_operand(value, i)->use_count++;
    }
    IR_EACH_ITEM(IrValue, phi, phis->pdata, phis->len) {
        for (uint32_t i = 0; i < phi->operand_count; i++) {
            ir_operand(phi, i)->use_count++;
            phi->operands[i]->feeds_phi = true;
        }
    }
}

void ir_renumber_values(IrFunction *function) {
    function->value_count = 0;
    IR_EACH_VALUE_OF (value, function)
        value->id = function->value_count++;
    for (uint32_t i = 0; i < function->constant_room; i++)
        if (function->constants[i])
            function->constants[i]->id = function->value_count++;
}
