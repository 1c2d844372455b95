// Unrolls small innermost loops with a known number of trips, where they are run again and again:
// wholly if the result is small, else by a factor of that number. No test is left between copies.
#include "compiler/opt/copier.h"
#include "compiler/opt/loop.h"
#include "compiler/opt/passes.h"
#include "compiler/opt/size.h"

enum { WHOLE_LIMIT = 64, PARTIAL_LIMIT = 32, LARGEST_FACTOR = 4 };

// A large program's functions share its budget, and so have less than their own.
enum { FUNCTION_BUDGET = 512, PROGRAM_BUDGET = 32 * FUNCTION_BUDGET };

typedef struct {
    const IrLoop *loop;
    IrBlock *latch;
    uint32_t factor;
    bool is_whole;
} Unrolling;

// UINT32_MAX if it cannot be unrolled.
static uint32_t size_of_loop(const IrFunction *function, const IrLoop *loop) {
    uint32_t size = 0;
    IR_EACH_BLOCK_IN (block, loop, function) {
        size += size_of_block(block, WHOLE_LIMIT);
        if (size > WHOLE_LIMIT || block->loop != loop || !copier_can_copy(block))
            return UINT32_MAX;
    }
    return size;
}

static bool has_early_exit(const IrFunction *function, const Unrolling *unrolling) {
    IR_EACH_BLOCK_IN (block, unrolling->loop, function)
        for (uint32_t j = 0; block != unrolling->latch && j < block->successor_count; j++)
            if (!ir_loop_holds(unrolling->loop, block->successors[j]))
                return true;
    return false;
}

static bool choose_factor(const IrFunction *function, Unrolling *unrolling, uint32_t *budget) {
    uint64_t trips = loop_count_trips(unrolling->loop, &unrolling->latch);
    if (!trips || !(unrolling->loop->parent || function->is_hot))
        return false;
    uint64_t size = size_of_loop(function, unrolling->loop);
    if (size < 2 || size > WHOLE_LIMIT)
        return false;
    unrolling->is_whole = trips * MAX(size - 2, 1) <= WHOLE_LIMIT; // less the counting and the test
    if (!unrolling->is_whole && has_early_exit(function, unrolling))
        return false; // each exit would need the counter, so its steps could not be merged
    unrolling->factor = unrolling->is_whole ? trips : MIN(LARGEST_FACTOR, PARTIAL_LIMIT / size);
    while (unrolling->factor > 1 && trips % unrolling->factor)
        unrolling->factor--;
    if (unrolling->factor < 2 || unrolling->factor * size > *budget)
        return false;
    *budget -= unrolling->factor * size;
    return true;
}

// The copies go in front of the original, which keeps the test.
static void unroll(Copier *copier, const Unrolling *unrolling) {
    IrFunction *function = copier->function;
    IrBlock *header = unrolling->loop->header, *first = header;
    uint32_t back = unrolling->latch->successors[1] == header;
    uint32_t entry = header->predecessors[0] == unrolling->latch;
    IrBlock *from = header->predecessors[entry];
    uint32_t successor = header->predecessor_slots[entry];
    for (uint32_t i = 1; i < unrolling->factor; i++) {
        IrBlock *copy = copier_copy(copier, header, unrolling->loop->block_count);
        ir_divert_edge(function, from, successor, copy);
        first = i == 1 ? copy : first;
        from = function->blocks[copy->id + unrolling->latch->id - header->id];
        successor = 0;
        ir_branch_to_jump(function, from, back);
    }
    if (unrolling->is_whole)
        ir_branch_to_jump(function, unrolling->latch, !back);
    else
        ir_divert_edge(function, unrolling->latch, back, first);
}

bool opt_unroll_loops(const IrProgram *program, IrFunction *function) {
    ir_analyse(function);
    Copier copier = {.function = function};
    uint32_t budget = MIN(FUNCTION_BUDGET, PROGRAM_BUDGET / program->function_count);
    for (uint32_t id = 0; id < function->loop_count; id++) {
        Unrolling unrolling = {.loop = function->loops[id]};
        if (choose_factor(function, &unrolling, &budget))
            unroll(&copier, &unrolling);
    }
    if (!copier_finish(&copier))
        return false;
    ir_tidy(function);
    opt_simplify_blocks(program, function); // so that the counter's steps fold into each other
    opt_clean_up(program, function);
    return true;
}
