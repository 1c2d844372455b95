#include "compiler/ir/edit.h"

#include <string.h>

void *ir_grow(Arena *arena, const void *items, size_t size, uint32_t count, uint32_t room) {
    void *larger = arena_allocate(arena, size * room);
    return count ? memcpy(larger, items, size * count) : larger;
}

static void forget_analyses(IrFunction *function) {
    function->is_ordered = function->is_analysed = false;
}

IrBlock *ir_block_new(IrFunction *function) {
    struct {
        IrBlock block, *predecessors[2], *successors[2];
        uint32_t predecessor_slots[2], successor_slots[2];
    } *memory = arena_allocate(function->arena, sizeof *memory);
    memory->block = (IrBlock){.id = function->block_count,
                              .predecessors = memory->predecessors,
                              .successors = memory->successors,
                              .predecessor_slots = memory->predecessor_slots,
                              .successor_slots = memory->successor_slots,
                              .predecessor_room = 2,
                              .successor_room = 2};
    if (function->block_count == function->block_room) {
        function->block_room = MAX(8, function->block_room * 2);
        IR_GROW(function, function->blocks, function->block_count, function->block_room);
    }
    forget_analyses(function);
    return function->blocks[function->block_count++] = &memory->block;
}

static uint32_t attach(IrFunction *function, IrBlock *from, uint32_t successor, IrBlock *to) {
    uint32_t slot = to->predecessor_count++;
    if (slot == to->predecessor_room) {
        to->predecessor_room *= 2;
        IR_GROW(function, to->predecessors, slot, to->predecessor_room);
        IR_GROW(function, to->predecessor_slots, slot, to->predecessor_room);
        IR_EACH_PHI (phi, to)
            IR_GROW(function, phi->operands, slot, to->predecessor_room);
    }
    IR_EACH_PHI (phi, to)
        phi->operand_count++;
    to->predecessors[slot] = from;
    to->predecessor_slots[slot] = successor;
    from->successors[successor] = to;
    from->successor_slots[successor] = slot;
    forget_analyses(function);
    return slot;
}

static void detach(IrFunction *function, IrBlock *from, uint32_t successor) {
    IrBlock *to = from->successors[successor];
    uint32_t slot = from->successor_slots[successor];
    uint32_t last = --to->predecessor_count;
    to->predecessors[slot] = to->predecessors[last];
    to->predecessor_slots[slot] = to->predecessor_slots[last];
    to->predecessors[slot]->successor_slots[to->predecessor_slots[slot]] = slot;
    IR_EACH_PHI (phi, to)
        phi->operands[slot] = phi->operands[--phi->operand_count];
    forget_analyses(function);
}

// Tells a successor where its edge now comes from.
static void claim_edge(IrBlock *from, uint32_t successor) {
    from->successors[successor]->predecessors[from->successor_slots[successor]] = from;
    from->successors[successor]->predecessor_slots[from->successor_slots[successor]] = successor;
}

static void claim_edges(IrBlock *from) {
    for (uint32_t i = 0; i < from->successor_count; i++)
        claim_edge(from, i);
}

static uint32_t add_successor(IrFunction *function, IrBlock *from) {
    if (from->successor_count == from->successor_room) {
        from->successor_room *= 2;
        IR_GROW(function, from->successors, from->successor_count, from->successor_room);
        IR_GROW(function, from->successor_slots, from->successor_count, from->successor_room);
    }
    return from->successor_count++;
}

uint32_t ir_add_edge(IrFunction *function, IrBlock *from, IrBlock *to) {
    return attach(function, from, add_successor(function, from), to);
}

void ir_remove_edge(IrFunction *function, IrBlock *from, uint32_t successor) {
    detach(function, from, successor);
    uint32_t last = --from->successor_count;
    from->successors[successor] = from->successors[last];
    from->successor_slots[successor] = from->successor_slots[last];
    if (successor < last)
        claim_edge(from, successor);
}

void ir_copy_edge(IrFunction *function, const IrBlock *model, uint32_t successor, IrBlock *from,
                  IrBlock *to) {
    uint32_t slot = ir_add_edge(function, from, to);
    const IrValue *old = model->successors[successor]->first;
    IR_EACH_PHI (phi, to) {
        phi->operands[slot] = old->operands[model->successor_slots[successor]];
        old = old->next;
    }
}

void ir_divert_edge(IrFunction *function, IrBlock *from, uint32_t successor, IrBlock *to) {
    ir_copy_edge(function, from, successor, from, to);
    ir_remove_edge(function, from, successor);
}

void ir_mirror_phis(IrFunction *function, const IrBlock *from, IrBlock *to) {
    for (const IrValue *phi = ir_first_after_phis(from)->previous; phi; phi = phi->previous)
        ir_phi_new(function, to, phi->position)->range = phi->range;
}

void ir_remove_edges(IrFunction *function, IrBlock *from) {
    while (from->successor_count)
        detach(function, from, --from->successor_count);
}

void ir_end_with_jump(IrFunction *function, IrBlock *block, IrBlock *target, uint32_t position) {
    ir_append(block, ir_value_new(function, IR_JUMP, 0, position));
    ir_add_edge(function, block, target);
}

void ir_end_with_branch(IrFunction *function, IrBlock *block, IrValue *condition, IrBlock *yes,
                        IrBlock *no, uint32_t position) {
    ir_append(block, ir_value_new(function, IR_BRANCH, 1, position));
    block->last->operands[0] = condition;
    ir_add_edge(function, block, yes);
    ir_add_edge(function, block, no);
}

void ir_end_with_test(IrFunction *function, IrBlock *block, Op op, IrValue *value, Value number,
                      IrBlock *yes, IrBlock *no, uint32_t position) {
    ir_end_with_branch(function, block, NULL, yes, no, position);
    block->last->operands[0] =
        ir_insert_operation(function, block->last, op, value, ir_constant(function, number));
}

void ir_swap_successors(IrBlock *block) {
    IrBlock *successor = block->successors[0];
    uint32_t slot = block->successor_slots[0];
    block->successors[0] = block->successors[1];
    block->successor_slots[0] = block->successor_slots[1];
    block->successors[1] = successor;
    block->successor_slots[1] = slot;
    claim_edges(block);
}

void ir_branch_to_jump(IrFunction *function, IrBlock *block, uint32_t successor) {
    for (uint32_t i = block->successor_count; i-- > 0;)
        if (i != successor)
            ir_remove_edge(function, block, i);
    block->last->kind = IR_JUMP;
    block->last->operand_count = 0;
}

IrBlock *ir_split_edge(IrFunction *function, IrBlock *from, uint32_t successor) {
    IrBlock *middle = ir_block_new(function);
    ir_append(middle, ir_value_new(function, IR_JUMP, 0, from->last->position));
    middle->successor_count = 1;
    middle->successors[0] = from->successors[successor];
    middle->successor_slots[0] = from->successor_slots[successor];
    claim_edges(middle);
    attach(function, from, successor, middle);
    return middle;
}

void ir_move_tail(IrFunction *function, IrValue *first, IrBlock *to) {
    IrBlock *from = first->block;
    for (IrValue *value = first, *next; value; value = next) {
        next = value->next;
        ir_remove(value);
        ir_append(to, value);
    }
    for (uint32_t i = 0; i < from->successor_count; i++) {
        add_successor(function, to);
        to->successors[i] = from->successors[i];
        to->successor_slots[i] = from->successor_slots[i];
    }
    from->successor_count = 0;
    claim_edges(to);
    forget_analyses(function);
}
