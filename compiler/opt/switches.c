#include "compiler/opt/switches.h"

#include "compiler/ir/edit.h"

void switch_end_with_search(IrFunction *function, IrBlock *block, IrValue *index, const Run *runs,
                            uint32_t count, uint32_t position) {
    if (count == 1) {
        ir_end_with_jump(function, block, runs->target, position);
        return;
    }
    if (count == 3 && runs[0].target == runs[2].target && runs[1].first + 1 == runs[2].first) {
        ir_end_with_test(function, block, OP_I32_EQ, index, runs[1].first, runs[1].target,
                         runs[0].target, position);
        return;
    }
    uint32_t half = count / 2;
    IrBlock *below = half > 1 ? ir_block_new(function) : runs[0].target;
    IrBlock *above = count - half > 1 ? ir_block_new(function) : runs[half].target;
    ir_end_with_test(function, block, OP_I32_LT_U, index, runs[half].first, below, above, position);
    if (half > 1)
        switch_end_with_search(function, below, index, runs, half, position);
    if (count - half > 1)
        switch_end_with_search(function, above, index, runs + half, count - half, position);
}

void switch_write_out(IrFunction *function, IrBlock *block) {
    IrValue *old = block->last;
    const IrCases *cases = old->cases;
    for (uint32_t i = 0; i < block->successor_count; i++)
        if (block->successors[i]->first->kind == IR_PHI)
            ir_split_edge(function, block, i);
    g_autofree Run *runs = g_new(Run, cases->count + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i <= cases->count; i++)
        if (i == 0 || cases->successors[i] != cases->successors[i - 1])
            runs[count++] = (Run){i, block->successors[cases->successors[i]]};
    ir_remove_edges(function, block);
    ir_remove(old);
    switch_end_with_search(function, block, ir_operand(old, 0), runs, count, old->position);
}

// The table ends where all that can follow go one way. An entry that cannot be reached copies one
// that can.
static bool trim(IrFunction *function, IrBlock *block, IrRange range) {
    const IrCases *cases = block->last->cases;
    uint32_t count = MIN(range.high, cases->count);
    uint32_t first = MIN(range.low, count);
    while (count > first && cases->successors[count - 1] == cases->successors[count])
        count--;
    g_autofree uint32_t *successors = g_new(uint32_t, count + 1);
    bool changed = count < cases->count;
    for (uint32_t i = 0; i <= count; i++) {
        successors[i] = cases->successors[MAX(i, first)];
        changed |= successors[i] != cases->successors[i];
    }
    if (changed)
        ir_set_cases(function, block, successors, count);
    return changed;
}

static bool turn_into_branch(Algebra *algebra, IrBlock *block) {
    IrValue *last = block->last;
    for (uint32_t way = 0; block->successor_count == 2 && way < 2; way++) {
        IrSpan own = last->cases->spans[way], other = last->cases->spans[!way];
        bool is_single = own.first == own.last;
        if (!is_single && own.last > other.first)
            continue;
        algebra->at = last;
        last->kind = IR_BRANCH;
        last->operands[0] =
            algebra_make(algebra, is_single ? OP_I32_EQ : OP_I32_LT_U, ir_operand(last, 0),
                         ir_constant(algebra->function, is_single ? own.first : other.first));
        last->operands[0]->use_count++;
        if (way)
            ir_swap_successors(block);
        return true;
    }
    return false;
}

bool switch_simplify(Algebra *algebra, IrBlock *block) {
    bool changed = trim(algebra->function, block, ir_operand(block->last, 0)->range);
    if (block->successor_count > 1)
        return turn_into_branch(algebra, block) || changed;
    ir_branch_to_jump(algebra->function, block, 0);
    return true;
}
