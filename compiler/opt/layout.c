// Puts the blocks in their final order: whole traces, each where its first block stood.
#include "compiler/opt/passes.h"
#include "compiler/opt/traces.h"

// Tidying would undo the order, so this comes last, and leaves none to do.
bool opt_lay_out(const IrProgram *program G_GNUC_UNUSED, IrFunction *function) {
    if (function->block_count == 1)
        return false;
    traces_split_edges(function);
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
