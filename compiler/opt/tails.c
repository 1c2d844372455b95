// Where layout would leave a jump to a short block, such as a return or the end of a loop, a copy
// of the block takes the jump's place.
#include "compiler/opt/copier.h"
#include "compiler/opt/layout.h"
#include "compiler/opt/passes.h"
#include "compiler/opt/size.h"

enum { HOT_SIZE_LIMIT = 4, PHI_LIMIT = 16 };

// Of the many ways through a large function, those that are taken once in so many times are rare.
enum { LARGE_BLOCK_COUNT = 100, RARITY = 16 };

static bool has_few_phis(const IrBlock *block) {
    uint32_t count = 0;
    IR_EACH_PHI (phi, block)
        if (++count > PHI_LIMIT)
            return false;
    return true;
}

static bool is_tail(const IrBlock *block) {
    return block->predecessor_count > 1 && !ir_is_entered_from_below(block) &&
           has_few_phis(block) && size_of_block(block, HOT_SIZE_LIMIT) <= HOT_SIZE_LIMIT &&
           copier_can_copy(block);
}

static bool is_frequent(const IrFunction *function, const IrBlock *block) {
    float whole = block->loop ? block->loop->header->frequency : 1;
    return (block->loop || function->is_hot) &&
           (function->block_count < LARGE_BLOCK_COUNT || block->frequency * RARITY >= whole);
}

bool opt_copy_tails(const IrProgram *program, IrFunction *function) {
    if (function->block_count == 1)
        return false;
    layout_split_edges(function);
    g_autofree IrBlock **next = layout_choose_traces(function);
    g_autoptr(GPtrArray) jumps = g_ptr_array_new();
    IR_EACH_BLOCK (tail, function) {
        if (!is_tail(tail))
            continue;
        bool is_tiny = tail->last->kind == IR_RETURN && size_of_block(tail, 1) == 1;
        for (uint32_t i = 0; i < tail->predecessor_count; i++) {
            IrBlock *from = tail->predecessors[i];
            if (from->last->kind == IR_JUMP && next[from->id] != tail &&
                (is_tiny || is_frequent(function, from)))
                g_ptr_array_add(jumps, from);
        }
    }
    Copier copier = {.function = function};
    for (uint32_t i = 0; i < jumps->len; i++) {
        IrBlock *from = jumps->pdata[i];
        ir_divert_edge(function, from, 0, copier_copy(&copier, from->successors[0], 1));
    }
    if (!copier_finish(&copier))
        return false;
    opt_clean_up(program, function);
    return true;
}
