// Some machines load constants or reach the frame only by way of the accumulator, so their moves
// take two instructions, and four where the accumulator is in use.
#include "compiler/back/compose.h"
#include "compiler/back/naive.h"
#include "compiler/back/passes.h"
#include "compiler/back/select.h"

static bool needs_accumulator(const Target *target, const Instruction *instruction) {
    if (!naive_is_move(instruction) || instruction->operands[NAIVE_RESULT] == PLACE_ACCUMULATOR ||
        (naive_is_constant(instruction) && !target->builds_in_accumulator))
        return false;
    Composer composer;
    Instruction direct = *instruction;
    return !select_exact(target, composer_single(&composer, instruction, PLACE_NONE), (Setting){0},
                         &direct);
}

// For each instruction, whether a later one reads what the accumulator holds before it. No value
// stays there from one block to the next.
static bool *find_busy(const Block *block) {
    bool *is_busy = g_new(bool, block->count), is_read = false;
    for (uint32_t i = block->count; i-- > 0;) {
        const Instruction *instruction = &block->code[i];
        is_read = instruction_names(instruction, PLACE_ACCUMULATOR, false) ||
                  (is_read && !instruction_names(instruction, PLACE_ACCUMULATOR, true));
        is_busy[i] = is_read;
    }
    return is_busy;
}

void route_through_accumulator(Routine *routine) {
    const Target *target = routine->target;
    const Operand accumulator = operand_place(PLACE_ACCUMULATOR);
    uint32_t spare = MIN(routine->place_count, target_spare_register(target));
    for (uint32_t b = 0; target->moves_need_accumulator && b < routine->block_count; b++) {
        Block *block = routine->blocks[b];
        g_autofree bool *is_busy = find_busy(block);
        uint32_t count;
        g_autofree Instruction *code = block_take_code(block, &count);
        for (uint32_t i = 0; i < count; i++) {
            if (!needs_accumulator(target, &code[i])) {
                block_append(block, code[i]);
                continue;
            }
            uint32_t position = code[i].position;
            if (is_busy[i]) {
                naive_append_move(block, spare, accumulator, position);
                routine->place_count = MAX(routine->place_count, spare + 1);
            }
            naive_append_move(block, PLACE_ACCUMULATOR, naive_operand(&code[i], NAIVE_FIRST),
                              position);
            naive_append_move(block, code[i].operands[NAIVE_RESULT], accumulator, position);
            if (is_busy[i])
                naive_append_move(block, PLACE_ACCUMULATOR, operand_place(spare), position);
        }
    }
}
