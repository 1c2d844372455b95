#include "compiler/ir/edit.h"

#include <string.h>

// `successors` has one more entry than `count`.
static const IrCases *cases_new(IrFunction *function, const uint32_t *successors, uint32_t count,
                                uint32_t successor_count) {
    size_t size = ((size_t)count + 1) * sizeof *successors;
    IrCases *cases = arena_allocate(function->arena, sizeof *cases + size);
    IrSpan *spans = ARENA_NEW(function->arena, IrSpan, successor_count);
    cases->count = count;
    cases->spans = spans;
    memcpy(cases->successors, successors, size);
    for (uint32_t i = count + 1; i-- > 0;)
        spans[successors[i]].first = i;
    for (uint32_t i = 0; i <= count; i++)
        spans[successors[i]].last = i < count ? i : UINT32_MAX;
    return cases;
}

void ir_end_with_switch(IrFunction *function, IrBlock *block, IrValue *index,
                        IrBlock *const *targets, uint32_t count, uint32_t position) {
    g_autofree uint32_t *successors = g_new(uint32_t, count + 1);
    for (uint32_t i = 0; i <= count; i++) {
        // If this block leads there already, it is the latest that does.
        IrBlock *to = targets[i];
        if (!to->predecessor_count || to->predecessors[to->predecessor_count - 1] != block)
            ir_add_edge(function, block, to);
        successors[i] = to->predecessor_slots[to->predecessor_count - 1];
    }
    ir_append(block, ir_value_new(function, IR_SWITCH, 1, position));
    block->last->operands[0] = index;
    block->last->cases = cases_new(function, successors, count, block->successor_count);
}

void ir_set_cases(IrFunction *function, IrBlock *block, uint32_t *successors, uint32_t count) {
    uint32_t old_count = block->successor_count;
    g_autofree bool *is_named = g_new0(bool, old_count);
    g_autofree uint32_t *old_index = g_new(uint32_t, old_count);
    g_autofree uint32_t *new_index = g_new0(uint32_t, old_count);
    for (uint32_t i = 0; i <= count; i++)
        is_named[successors[i]] = true;
    for (uint32_t i = old_count; i-- > 0;) {
        old_index[i] = i;
        if (!is_named[i]) {
            ir_remove_edge(function, block, i);
            old_index[i] = old_index[block->successor_count];
        }
    }
    for (uint32_t i = 0; i < block->successor_count; i++)
        new_index[old_index[i]] = i;
    for (uint32_t i = 0; i <= count; i++)
        successors[i] = new_index[successors[i]];
    block->last->cases = cases_new(function, successors, count, block->successor_count);
}
