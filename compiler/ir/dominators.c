// Cooper, Harvey and Kennedy's iteration. Each block also has a shortcut to a dominator further up,
// placed as in Myers's random-access stack, so that a climb takes logarithmic time. Until the tree
// is numbered, `enter` holds a block's depth and `leave` its shortcut's id.
#include "compiler/ir/analyse.h"
#include "compiler/ir/tidy.h"

static IrBlock *shortcut_of(const IrFunction *function, const IrBlock *block) {
    return function->blocks[block->leave];
}

static void hang(const IrFunction *function, IrBlock *block, IrBlock *dominator) {
    g_assert(dominator);
    const IrBlock *near = shortcut_of(function, dominator), *far = shortcut_of(function, near);
    block->dominator = dominator;
    block->enter = dominator->enter + 1;
    block->leave =
        dominator->enter - near->enter == near->enter - far->enter ? far->id : dominator->id;
}

// A block's dominators have lower ids, so a shortcut that stays at or above the other block's id
// passes none that they share.
static IrBlock *meet(const IrFunction *function, IrBlock *a, IrBlock *b) {
    while (a != b) {
        IrBlock *later = a->id > b->id ? a : b;
        b = later == a ? b : a;
        a = later->leave >= b->id ? shortcut_of(function, later) : later->dominator;
        g_assert(a);
    }
    return a;
}

static bool refine_dominators(const IrFunction *function) {
    bool changed = false;
    for (uint32_t i = 1; i < function->block_count; i++) {
        IrBlock *block = function->blocks[i], *dominator = NULL;
        for (uint32_t j = 0; j < block->predecessor_count; j++) {
            IrBlock *predecessor = block->predecessors[j];
            if (predecessor->dominator || predecessor->id == 0)
                dominator = dominator ? meet(function, dominator, predecessor) : predecessor;
        }
        changed |= dominator != block->dominator;
        hang(function, block, dominator);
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
        block->enter = block->leave = 0;
    }
    while (refine_dominators(function))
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
