// Puts the blocks in their final order: whole traces, each where its first block stood.
#include "compiler/opt/passes.h"
#include "compiler/opt/traces.h"

static bool sets_constant(const IrBlock *from, uint32_t successor) {
    IR_EACH_PHI (phi, from->successors[successor])
        if (ir_is_constant(phi->operands[from->successor_slots[successor]]))
            return true;
    return false;
}

// An edge that gives a phi a constant is sure to need code, so it takes part as a block.
static void split_edges_with_code(IrFunction *function) {
    IR_EACH_BLOCK (block, function)
        for (uint32_t i = 0; block->last->kind == IR_BRANCH && i < 2; i++)
            if (sets_constant(block, i))
                ir_split_edge(function, block, i);
}

// Tidying would undo the order, so this comes last, and leaves none to do.
bool opt_lay_out(const IrProgram *program G_GNUC_UNUSED, IrFunction *function) {
    if (function->block_count == 1)
        return false;
    split_edges_with_code(function);
    g_autofree IrBlock **next = traces_choose(function);
    g_autofree IrBlock **heads = g_memdup2(function->blocks, function->block_count * sizeof *heads);
    for (uint32_t id = 0; id < function->block_count; id++)
        if (next[id])
            heads[next[id]->id] = NULL;
    for (uint32_t id = 0, count = 0; id < function->block_count; id++)
        for (IrBlock *block = heads[id]; block; block = next[block->id])
            function->blocks[count++] = block;
    for (uint32_t id = 0; id < function->block_count; id++)
        function->blocks[id]->id = id;
    function->is_ordered = false;
    return false;
}
