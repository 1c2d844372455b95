#include "compiler/opt/copier.h"

#include "compiler/ir/edit.h"
#include "compiler/ir/tidy.h"

bool copier_can_copy(const IrBlock *block) {
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        if (!ir_has_plain_edges(block->predecessors[i]))
            return false;
    IR_EACH_VALUE (value, block)
        if (ir_is_coroutine_step(value))
            return false;
    return true;
}

static uint32_t family_of(const Copier *copier, const IrValue *value) {
    return value->id < copier->families->len ? g_array_index(copier->families, uint32_t, value->id)
                                             : 0;
}

static void join_family(Copier *copier, IrValue *value, uint32_t family) {
    if (value->id >= copier->families->len)
        g_array_set_size(copier->families, copier->function->value_count);
    g_array_index(copier->families, uint32_t, value->id) = family;
    ir_variable_write(copier->variables, family - 1, value->block, value);
}

static IrBlock *copy_values(Copier *copier, const IrBlock *block) {
    if (!copier->variables) {
        copier->variables = ir_variables_new(copier->function);
        copier->families = g_array_new(false, true, sizeof(uint32_t));
    }
    IrBlock *copy = ir_block_new(copier->function);
    ir_mirror_phis(copier->function, block, copy);
    IrValue *twin = copy->first;
    IR_EACH_VALUE (value, block) {
        if (value->kind != IR_PHI)
            ir_append(copy, twin = ir_clone(copier->function, value));
        if (ir_has_result(value)) {
            if (!family_of(copier, value))
                join_family(copier, value, ir_variables_add(copier->variables, 1) + 1);
            join_family(copier, twin, family_of(copier, value));
        }
        twin = twin->next;
    }
    return copy;
}

IrBlock *copier_copy(Copier *copier, const IrBlock *first, uint32_t count) {
    IrFunction *function = copier->function;
    uint32_t base = function->block_count;
    for (uint32_t i = 0; i < count; i++)
        copy_values(copier, function->blocks[first->id + i]);
    for (uint32_t i = 0; i < count; i++) {
        const IrBlock *block = function->blocks[first->id + i];
        for (uint32_t j = 0; j < block->successor_count; j++) {
            uint32_t index = block->successors[j]->id - first->id;
            IrBlock *to =
                index && index < count ? function->blocks[base + index] : block->successors[j];
            ir_copy_edge(function, block, j, function->blocks[base + i], to);
        }
    }
    return function->blocks[base];
}

IrBlock *copier_copy_way(Copier *copier, const IrBlock *block, uint32_t successor) {
    IrBlock *copy = copy_values(copier, block);
    ir_copy_edge(copier->function, block, successor, copy, block->successors[successor]);
    ir_branch_to_jump(copier->function, copy, 0);
    return copy;
}

// A block defines a family at most once, and before it uses it.
static void read_families(Copier *copier, IrValue *user) {
    for (uint32_t i = 0; i < user->operand_count; i++) {
        uint32_t family = family_of(copier, ir_operand(user, i));
        IrBlock *block = ir_block_of_use(user, i);
        if (family && user->operands[i]->block != block)
            user->operands[i] = ir_variable_read_last(copier->variables, family - 1, block);
    }
}

bool copier_finish(Copier *copier) {
    if (!copier->variables)
        return false;
    ir_order_blocks(copier->function);
    IR_EACH_VALUE_OF (value, copier->function)
        read_families(copier, value);
    ir_variables_finish(g_steal_pointer(&copier->variables), UINT64_MAX);
    g_array_unref(g_steal_pointer(&copier->families));
    return true;
}
