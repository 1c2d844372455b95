#include "compiler/back/machine.h"

#include "compiler/back/naive.h"

#include <string.h>

Ordering instruction_ordering(const Instruction *instruction) {
    const Effect *effect = &instruction->row->effect;
    for (unsigned i = 0; i < effect->ordered_count; i++)
        if (!op_is(effect->nodes[effect->ordered[i]].op, OP_LOADS))
            return ORDERING_BARRIER;
    return effect->control == CONTROL_CALL ? ORDERING_BARRIER
           : effect->ordered_count         ? ORDERING_LOAD
                                           : ORDERING_NONE;
}

int32_t instruction_direction(const Instruction *instruction, const Routine *routine,
                              const Block *block) {
    const Effect *effect = &instruction->row->effect;
    if (effect->target == EFFECT_NO_FIELD)
        return 0;
    uint32_t here = effect->control == CONTROL_CALL ? routine->id : block->id;
    return instruction->operands[effect->target] > here ? 1 : -1;
}

bool instruction_names(const Instruction *instruction, uint32_t place, bool as_written) {
    for (unsigned i = 0; i < instruction->row->field_count; i++) {
        const Field *field = &instruction->row->fields[i];
        if ((as_written ? field->written : field->read) && instruction->operands[i] == place)
            return true;
    }
    return false;
}

void instruction_rename(Instruction *instruction, uint32_t limit, const uint32_t *names) {
    const Row *row = instruction->row;
    for (unsigned i = 0; i < row->field_count; i++)
        if (field_is_place(&row->fields[i]) && instruction->operands[i] < limit)
            instruction->operands[i] = names[instruction->operands[i]];
    for (unsigned i = 0; instruction->arguments && i < instruction->argument_count; i++) {
        Operand *argument = &instruction->arguments[i];
        if (!argument->constant && argument->value < limit)
            argument->value = names[argument->value];
    }
}

void routine_rename(Routine *routine, const uint32_t *names) {
    EACH_BLOCK (block, routine) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < block->count; i++) {
            Instruction *instruction = &block->code[i];
            instruction_rename(instruction, routine->place_count, names);
            if (naive_is_copy(instruction) &&
                instruction->operands[NAIVE_RESULT] == instruction->operands[NAIVE_FIRST])
                continue;
            if (kept++ != i)
                block->code[kept - 1] = *instruction;
        }
        block->count = kept;
    }
    for (uint32_t i = 0; i < routine->parameter_count; i++)
        routine->parameters[i] = names[routine->parameters[i]];
}

uint32_t *names_new(uint32_t count) {
    uint32_t *names = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        names[i] = i;
    return names;
}

void routine_free(Routine *routine) {
    EACH_BLOCK (block, routine)
        g_free(block->code);
    g_clear_pointer(&routine->constants, g_hash_table_unref);
}

void block_append(Block *block, Instruction instruction) {
    if (block->count == block->capacity) {
        block->capacity = MAX(2, block->capacity * 2);
        block->code = g_renew(Instruction, block->code, block->capacity);
    }
    block->code[block->count++] = instruction;
}

void block_insert(Block *block, uint32_t index, Instruction instruction) {
    if (!instruction.position && block->count)
        instruction.position = block->code[MIN(index, block->count - 1)].position;
    block_append(block, instruction);
    memmove(&block->code[index + 1], &block->code[index],
            (block->count - 1 - index) * sizeof(Instruction));
    block->code[index] = instruction;
}

void block_insert_at_end(Block *block, Instruction instruction) {
    bool leaves = block_forks(block) || block_ends_with(block, CONTROL_RETURN) ||
                  block_ends_with(block, CONTROL_SWAP);
    block_insert(block, block->count - leaves, instruction);
}

Instruction *block_take_code(Block *block, uint32_t *count) {
    *count = block->count;
    block->count = block->capacity = 0;
    return g_steal_pointer(&block->code);
}

bool loop_holds(const Loop *loop, const Block *block) {
    const Loop *inner = block->loop;
    while (inner && inner->depth > loop->depth)
        inner = inner->parent;
    return inner == loop;
}

void loop_insert_before(const Loop *loop, Instruction instruction) {
    const Block *header = loop->header;
    for (uint32_t i = 0; i < header->predecessor_count; i++)
        if (!loop_holds(loop, header->predecessors[i]))
            block_insert_at_end(header->predecessors[i], instruction);
}

static void add_origin(Instruction *combined, uint32_t position, Arena *arena) {
    if (!position || position == combined->position)
        return;
    Origin *origin = ARENA_NEW(arena, Origin, 1);
    *origin = (Origin){position, combined->origins};
    combined->origins = origin;
}

void instruction_set_origins(Instruction *combined, const Instruction *parts, unsigned count,
                             Arena *arena) {
    combined->origins = NULL;
    for (const Instruction *part = parts; part < parts + count; part++) {
        add_origin(combined, part->position, arena);
        for (const Origin *earlier = part->origins; earlier; earlier = earlier->next)
            add_origin(combined, earlier->position, arena);
    }
}

void instruction_close_gap(Instruction *instruction, uint32_t gap) {
    instruction->depth--;
    for (unsigned i = 0; i < instruction->row->field_count; i++)
        instruction->operands[i] -=
            field_is_place(&instruction->row->fields[i]) && instruction->operands[i] > gap;
}
