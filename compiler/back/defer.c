#include "compiler/back/defer.h"

#include "compiler/back/combine.h"
#include "compiler/back/naive.h"
#include "compiler/back/passes.h"

#include <string.h>

enum { FURTHEST = 24 };

// The local that the instruction pushes, if that is all that it does; else PLACE_NONE.
static uint32_t fetched_local(const Instruction *instruction, uint32_t stack_base) {
    const Effect *effect = &instruction->row->effect;
    if (effect->write_count != 1 || effect->node_count != 1 || instruction->growth != 1 ||
        effect->nodes[0].kind != NODE_FIELD || effect->nodes[0].fixed)
        return PLACE_NONE;
    uint32_t place = instruction->operands[effect->nodes[0].value];
    return place < stack_base ? place : PLACE_NONE;
}

// The lowest place from `floor` up that the instruction names, pops or pushes.
static uint32_t lowest_touched(const Instruction *instruction, uint32_t floor) {
    uint32_t lowest = instruction->depth + (uint32_t)MIN(instruction->growth, 0);
    for (unsigned i = 0; i < instruction->row->field_count; i++)
        if (field_is_place(&instruction->row->fields[i]) && instruction->operands[i] >= floor)
            lowest = MIN(lowest, instruction->operands[i]);
    return lowest;
}

static bool is_written(const Instruction *from, const Instruction *to, uint32_t place) {
    while (from < to && !instruction_names(from, place, true))
        from++;
    return from < to;
}

// Goes back through the code for the user's operands, which lie from `bottom` up. A fetch can wait
// if nothing after it reaches as far down the stack, or changes its local.
static void find_fetches(const Block *block, uint32_t index, uint32_t bottom, uint32_t stack_base,
                         Deferral *deferral) {
    const Instruction *user = &block->code[index];
    uint32_t touched = user->depth;
    for (uint32_t back = 1; back <= MIN(index, FURTHEST) && touched > bottom; back++) {
        uint32_t i = index - back;
        const Instruction *at = &block->code[i];
        if (instruction_is_control(at) || deferral->count == DEFERRED_FETCHES)
            return;
        uint32_t local = fetched_local(at, stack_base);
        if (local != PLACE_NONE && at->depth < touched && !is_written(at, user, local)) {
            memmove(deferral->indices + 1, deferral->indices, deferral->count++ * sizeof i);
            deferral->indices[0] = i;
        }
        touched = MIN(touched, lowest_touched(at, stack_base));
    }
}

// With the fetches left out, the other operands lie lower. So the composer first moves each operand
// to where the user expects it, from the top down.
static bool compose(Deferral *deferral, uint32_t stack_base) {
    const Instruction *user = &deferral->parts[deferral->count];
    composer_start(&deferral->composer, user->depth - deferral->count, stack_base);
    uint32_t place = user->depth;
    for (unsigned under = deferral->count; under > 0;) {
        const Instruction *fetch = &deferral->parts[under - 1];
        bool is_fetched = --place == fetch->depth;
        Instruction move = naive_move(
            place, operand_place(is_fetched ? fetched_local(fetch, stack_base) : place - under));
        move.growth = is_fetched;
        under -= is_fetched;
        if (!composer_add(&deferral->composer, &move, NULL))
            return false;
    }
    return composer_add(&deferral->composer, user, NULL);
}

bool deferral_find(const Routine *routine, const Target *target, const Block *block, uint32_t index,
                   Deferral *deferral) {
    const Instruction *user = &block->code[index];
    uint32_t stack_base = routine->place_count, bottom = lowest_touched(user, stack_base);
    if (!target->has_separate_locals ||
        (instruction_is_control(user) && user->row->effect.control != CONTROL_BRANCH) ||
        user->steps > 1 || user->growth >= 0)
        return false;
    deferral->count = 0;
    find_fetches(block, index, bottom, stack_base, deferral);
    if (deferral->count == 0 || deferral->indices[0] + deferral->count == index)
        return false;
    for (unsigned i = 0; i < deferral->count; i++)
        deferral->parts[i] = block->code[deferral->indices[i]];
    deferral->parts[deferral->count] = *user;
    return compose(deferral, stack_base);
}

// Takes the fetch out, and lowers the stack under the code from there up to `end`.
static void remove_fetch(Block *block, uint32_t index, uint32_t end) {
    uint32_t place = block->code[index].depth;
    for (uint32_t i = index + 1; i < end; i++)
        instruction_close_gap(&block->code[i], place);
    memmove(&block->code[index], &block->code[index + 1],
            (--block->count - index) * sizeof(Instruction));
}

void defer_fetches(Routine *routine) {
    const Target *target = routine->target;
    for (uint32_t b = 0; target->fused_units && b < routine->block_count; b++) {
        Block *block = routine->blocks[b];
        for (uint32_t i = 0; block->loop && i < block->count; i++) {
            Deferral deferral;
            Instruction fused;
            if (!deferral_find(routine, target, block, i, &deferral) ||
                !combine_fused(target, &deferral.composer, deferral.parts, deferral.count + 1, 0,
                               &fused))
                continue;
            instruction_set_origins(&fused, deferral.parts, deferral.count + 1, routine->arena);
            block->code[i] = fused;
            while (deferral.count > 0)
                remove_fetch(block, deferral.indices[--deferral.count], i--);
        }
    }
}
