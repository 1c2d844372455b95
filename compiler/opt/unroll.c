// Unrolls small innermost loops with a known number of trips, where they are run again and again:
// wholly if the result is small, else by a factor of that number. No test is left between copies.
#include "compiler/opt/copier.h"
#include "compiler/opt/induction.h"
#include "compiler/opt/passes.h"
#include "compiler/opt/size.h"

enum { WHOLE_LIMIT = 64, PARTIAL_LIMIT = 32, LARGEST_FACTOR = 4, FUNCTION_BUDGET = 512 };

typedef struct {
    const IrLoop *loop;
    IrBlock *latch;
    uint32_t factor;
    bool is_whole;
} Plan;

// UINT32_MAX if it cannot be unrolled.
static uint32_t size_of_loop(const IrFunction *function, const IrLoop *loop) {
    uint32_t size = 0;
    for (uint32_t i = 0; i < loop->block_count; i++) {
        const IrBlock *block = function->blocks[loop->header->id + i];
        size += size_of_block(block, WHOLE_LIMIT);
        if (size > WHOLE_LIMIT || block->loop != loop || !copier_can_copy(block))
            return UINT32_MAX;
    }
    return size;
}

static bool has_early_exit(const IrFunction *function, const Plan *plan) {
    for (uint32_t i = 0; i < plan->loop->block_count; i++) {
        const IrBlock *block = function->blocks[plan->loop->header->id + i];
        for (uint32_t j = 0; block != plan->latch && j < block->successor_count; j++)
            if (!ir_loop_holds(plan->loop, block->successors[j]))
                return true;
    }
    return false;
}

static bool make_plan(const IrFunction *function, Plan *plan, uint32_t *budget) {
    uint64_t trips = induction_count_trips(plan->loop, &plan->latch);
    if (!trips || !(plan->loop->parent || function->is_hot))
        return false;
    uint64_t size = size_of_loop(function, plan->loop);
    if (size < 2 || size > WHOLE_LIMIT)
        return false;
    plan->is_whole = trips * MAX(size - 2, 1) <= WHOLE_LIMIT; // less the counting and the test
    if (!plan->is_whole && has_early_exit(function, plan))
        return false; // each exit would need the counter, so its steps could not be merged
    plan->factor = plan->is_whole ? trips : MIN(LARGEST_FACTOR, PARTIAL_LIMIT / size);
    while (plan->factor > 1 && trips % plan->factor)
        plan->factor--;
    if (plan->factor < 2 || plan->factor * size > *budget)
        return false;
    *budget -= plan->factor * size;
    return true;
}

// The copies go in front of the original, which keeps the test.
static void unroll(Copier *copier, const Plan *plan) {
    IrFunction *function = copier->function;
    IrBlock *header = plan->loop->header, *first = header;
    uint32_t back = plan->latch->successors[1] == header;
    uint32_t entry = header->predecessors[0] == plan->latch;
    IrBlock *from = header->predecessors[entry];
    uint32_t successor = header->predecessor_slots[entry];
    for (uint32_t i = 1; i < plan->factor; i++) {
        IrBlock *copy = copier_copy(copier, header, plan->loop->block_count);
        ir_divert_edge(function, from, successor, copy);
        first = i == 1 ? copy : first;
        from = function->blocks[copy->id + plan->latch->id - header->id];
        successor = 0;
        ir_branch_to_jump(function, from, back);
    }
    if (plan->is_whole)
        ir_branch_to_jump(function, plan->latch, !back);
    else
        ir_divert_edge(function, plan->latch, back, first);
}

bool opt_unroll_loops(const IrProgram *program, IrFunction *function) {
    ir_analyse(function);
    Copier copier = {.function = function};
    uint32_t budget = FUNCTION_BUDGET;
    for (uint32_t id = 0; id < function->loop_count; id++) {
        Plan plan = {.loop = function->loops[id]};
        if (make_plan(function, &plan, &budget))
            unroll(&copier, &plan);
    }
    if (!copier_finish(&copier))
        return false;
    ir_tidy(function);
    opt_simplify_blocks(program, function); // so that the counter's steps fold into each other
    opt_clean_up(program, function);
    return true;
}
