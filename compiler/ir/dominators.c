// Cooper, Harvey and Kennedy's iteration. Marking the blocks that a join has already climbed
// through keeps one with thousands of predecessors linear.
#include "compiler/ir/analyse.h"
#include "compiler/ir/tidy.h"

// `enter` holds the mark until the tree is numbered.
static IrBlock *meet(IrBlock *known, IrBlock *other, uint32_t mark) {
    while (known != other && other->enter != mark) {
        IrBlock **deeper = other->id > known->id ? &other : &known;
        (*deeper)->enter = mark;
        *deeper = (*deeper)->dominator;
        g_assert(*deeper);
    }
    return known;
}

static bool refine_dominators(const IrFunction *function, uint32_t *mark) {
    bool changed = false;
    for (uint32_t i = 1; i < function->block_count; i++) {
        IrBlock *block = function->blocks[i], *dominator = NULL;
        ++*mark;
        for (uint32_t j = 0; j < block->predecessor_count; j++) {
            IrBlock *predecessor = block->predecessors[j];
            if (predecessor->dominator || predecessor->id == 0)
                dominator = dominator ? meet(dominator, predecessor, *mark) : predecessor;
        }
        changed |= dominator != block->dominator;
        block->dominator = dominator;
    }
    return changed;
}

// Children are numbered in block order, so the walk meets a join after what leads into it.
static void number_tree(const IrFunction *function) {
    IR_EACH_BLOCK (block, function)
        block->leave = 1; // the size of its subtree, for now
    for (uint32_t i = function->block_count; i-- > 0;)
        if (function->blocks[i]->dominator)
            function->blocks[i]->dominator->leave += function->blocks[i]->leave;
    IR_EACH_BLOCK (block, function) {
        block->enter = 0;
        if (block->dominator) {
            block->enter = block->dominator->leave;
            block->dominator->leave += block->leave;
        }
        block->leave = block->enter + 1;
    }
}

static void find_dominators(IrFunction *function) {
    IR_EACH_BLOCK (block, function) {
        block->dominator = NULL;
        block->enter = 0;
    }
    uint32_t mark = 0;
    while (refine_dominators(function, &mark))
        continue;
    number_tree(function);
}

void ir_analyse(IrFunction *function) {
    if (function->is_analysed)
        return;
    ir_order_blocks(function);
    find_dominators(function);
    ir_find_loops(function);
    function->is_analysed = true;
}
