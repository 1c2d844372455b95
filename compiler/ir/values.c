#include "compiler/ir/edit.h"

#include <string.h>

void ir_program_free(IrProgram *program) {
    if (program)
        arena_free(program->arena);
}

bool ir_has_result(const IrValue *value) {
    if (value->kind == IR_CALL)
        return value->callee->has_result;
    if (value->kind == IR_CALL_TABLE)
        return value->signature->has_result;
    return !ir_is_terminator(value) && value->kind != IR_START &&
           !ir_has_flags(value, OP_NO_RESULT);
}

IrFunction *ir_function_new(Arena *arena, const char *name, uint32_t parameter_count,
                            uint32_t position) {
    IrFunction *function = ARENA_NEW(arena, IrFunction, 1);
    function->arena = arena;
    function->name = arena_copy_text(arena, name, strlen(name));
    function->parameter_count = parameter_count;
    function->has_result = true;
    IrBlock *entry = ir_block_new(function);
    for (uint32_t i = 0; i < parameter_count; i++) {
        ir_append(entry, ir_value_new(function, IR_PARAMETER, 0, position));
        entry->last->number = i;
    }
    return function;
}

IrValue *ir_value_new(IrFunction *function, IrKind kind, uint32_t operand_count,
                      uint32_t position) {
    IrValue *value =
        arena_allocate(function->arena, sizeof(IrValue) + operand_count * sizeof(IrValue *));
    value->kind = kind;
    value->id = function->value_count++;
    value->position = position;
    value->operand_count = operand_count;
    value->operands = (IrValue **)(value + 1);
    value->range = IR_ANY;
    return value;
}

static IrValue **constant_slot(const IrFunction *function, Value number) {
    uint32_t mask = function->constant_room - 1;
    uint32_t index = (uint32_t)(number * UINT64_C(0x9e3779b97f4a7c15) >> 32) & mask;
    while (function->constants[index] && function->constants[index]->number != number)
        index = (index + 1) & mask;
    return &function->constants[index];
}

static void grow_constants(IrFunction *function) {
    IrValue **old = function->constants;
    uint32_t old_room = function->constant_room;
    function->constant_room = MAX(16, old_room * 4);
    function->constants = ARENA_NEW(function->arena, IrValue *, function->constant_room);
    for (uint32_t i = 0; i < old_room; i++)
        if (old[i])
            *constant_slot(function, old[i]->number) = old[i];
}

IrValue *ir_constant(IrFunction *function, Value number) {
    if (function->constant_count * 2 >= function->constant_room)
        grow_constants(function);
    IrValue **slot = constant_slot(function, number);
    if (!*slot) {
        *slot = ir_value_new(function, IR_CONSTANT, 0, 0);
        (*slot)->number = number;
        (*slot)->range = (IrRange){number, number, number};
        function->constant_count++;
    }
    return *slot;
}

IrValue *ir_clone(IrFunction *function, const IrValue *value) {
    IrValue *clone = ir_value_new(function, value->kind, value->operand_count, value->position);
    clone->op = value->op;
    clone->number = value->number; // and all that shares its room
    clone->point = value->point;
    clone->range = value->range;
    for (uint32_t i = 0; i < value->operand_count; i++)
        clone->operands[i] = ir_operand(value, i);
    return clone;
}

IrValue *ir_insert_operation(IrFunction *function, IrValue *before, Op op, IrValue *a, IrValue *b) {
    IrValue *value = ir_value_new(function, IR_OPERATION, op_table[op].arity, before->position);
    value->op = op;
    value->range = ir_range_of_type(op_table[op].result);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        value->operands[i] = i ? b : a;
        value->operands[i]->use_count++;
    }
    ir_insert_before(before, value);
    return value;
}

IrValue *ir_phi_new(IrFunction *function, IrBlock *block, uint32_t position) {
    IrValue *phi = ir_value_new(function, IR_PHI, block->predecessor_room, position);
    phi->operand_count = block->predecessor_count;
    if (block->first)
        ir_insert_before(block->first, phi);
    else
        ir_append(block, phi);
    return phi;
}

static void link_between(IrBlock *block, IrValue *previous, IrValue *next, IrValue *value) {
    value->block = block;
    value->previous = previous;
    value->next = next;
    *(previous ? &previous->next : &block->first) = value;
    *(next ? &next->previous : &block->last) = value;
}

void ir_append(IrBlock *block, IrValue *value) {
    link_between(block, block->last, NULL, value);
}

void ir_insert_before(IrValue *before, IrValue *value) {
    link_between(before->block, before->previous, before, value);
}

void ir_remove(IrValue *value) {
    *(value->previous ? &value->previous->next : &value->block->first) = value->next;
    *(value->next ? &value->next->previous : &value->block->last) = value->previous;
    value->block = NULL;
}

void ir_move_before(IrValue *before, IrValue *value) {
    ir_remove(value);
    ir_insert_before(before, value);
}

void ir_replace(IrValue *value, IrValue *replacement) {
    ir_remove(value);
    value->replacement = replacement;
    replacement->use_count += value->use_count;
    replacement->feeds_phi |= value->feeds_phi;
}

IrValue *ir_first_after_phis(const IrBlock *block) {
    IrValue *value = block->first;
    while (value->kind == IR_PHI)
        value = value->next;
    return value;
}
