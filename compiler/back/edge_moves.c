#include "compiler/back/liveness.h"
#include "compiler/back/naive.h"
#include "compiler/back/passes.h"

enum { LIFTED_FORWARD = 1, LIFTED_BACK = 6 };

// Left on its edge, a move costs a jump as well. Lifted, it also runs on the other path, which on
// a loop's last branch is rare.
static bool is_worth_lifting(const Block *block) {
    if (block->successor_count != 2 || block->count == 0 ||
        block->code[block->count - 1].row->effect.control != CONTROL_BRANCH)
        return false;
    const Block *edge = block->successors[0];
    bool leaves_loop = block->loop && !loop_holds(block->loop, block->successors[1]);
    EACH_INSTRUCTION (instruction, edge)
        if (!naive_is_move(instruction))
            return false;
    return edge->count > 0 && edge->loop == block->loop &&
           edge->count <= (leaves_loop ? LIFTED_BACK : LIFTED_FORWARD);
}

static bool can_lift(const Liveness *liveness, const Block *block) {
    const Block *edge = block->successors[0];
    uint32_t read[ACCESS_LIMIT];
    unsigned count = instruction_reads(&block->code[block->count - 1], liveness->place_count, read);
    EACH_INSTRUCTION (instruction, edge) {
        uint32_t place = instruction->operands[NAIVE_RESULT];
        if (liveness_enters(liveness, place, block->successors[1]))
            return false;
        for (unsigned k = 0; k < count; k++)
            if (read[k] == place)
                return false;
    }
    return true;
}

// Of the places that the moves worth lifting set; NULL if there are none.
static Liveness *liveness_of_results(const Routine *routine) {
    g_autofree bool *is_result = NULL;
    EACH_BLOCK (block, routine) {
        if (!is_worth_lifting(block))
            continue;
        is_result = is_result ?: g_new0(bool, routine->place_count);
        EACH_INSTRUCTION (move, block->successors[0])
            if (move->operands[NAIVE_RESULT] < routine->place_count)
                is_result[move->operands[NAIVE_RESULT]] = true;
    }
    return is_result ? liveness_add_ranges(liveness_of_some(routine, is_result)) : NULL;
}

void lift_edge_moves(Routine *routine) {
    g_autoptr(Liveness) liveness = liveness_of_results(routine);
    if (!liveness)
        return;
    EACH_BLOCK (block, routine) {
        if (!is_worth_lifting(block) || !can_lift(liveness, block))
            continue;
        Block *edge = block->successors[0];
        EACH_INSTRUCTION (instruction, edge)
            block_insert_at_end(block, *instruction);
        edge->count = 0;
    }
}
