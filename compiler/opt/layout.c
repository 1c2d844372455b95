// Pettis and Hansen's greedy joining of traces, with an interpreter's costs: a branch takes one
// dispatch whichever way it goes, and only a jump can be saved.
#include "compiler/opt/layout.h"

#include "compiler/opt/passes.h"
#include "support/sort.h"

typedef struct {
    IrBlock *to;
    float saving, frequency;
} Edge;

// A value that has several other uses seldom gets the same register as the phi.
static bool needs_moves(const IrBlock *from, uint32_t successor) {
    IR_EACH_PHI (phi, from->successors[successor]) {
        const IrValue *operand = phi->operands[from->successor_slots[successor]];
        if (ir_is_constant(operand) || (operand->kind != IR_PHI && operand->block == from &&
                                        operand->use_count > 2 && from->loop == phi->block->loop))
            return true;
    }
    return false;
}

// The moves of a back edge are better lifted above the branch, which the code generators do.
void layout_split_edges(IrFunction *function) {
    IR_EACH_BLOCK (block, function)
        for (uint32_t i = 0; ir_is_choice(block->last) && i < block->successor_count; i++)
            if (block->successors[i]->id > block->id && needs_moves(block, i))
                ir_split_edge(function, block, i);
}

// A branch that falls into neither successor needs a jump, which goes on its rarer way.
static Edge weigh(IrBlock *from, uint32_t successor) {
    Edge edge = {from->successors[successor], 0, ir_edge_frequency(from, successor)};
    if (from->last->kind == IR_BRANCH) {
        edge.saving = MIN(edge.frequency, ir_edge_frequency(from, !successor));
    } else if (from->last->kind != IR_RESUME && from->last->kind != IR_SWITCH) {
        edge.saving = edge.frequency;
    }
    if (edge.to->id == from->id + 1) // the source's order keeps distances short
        edge.saving *= 1.1F;
    return edge;
}

// A loop that ends in a branch back is already as it should be. Turning it would only put its exits
// further away. A switch never falls through, but its first case may as well stay beside it.
static bool may_fall_through(const IrBlock *from, uint32_t successor) {
    const IrBlock *to = from->successors[successor];
    if (from->last->kind == IR_SWITCH)
        return to->predecessor_count == 1 && to->id == from->id + 1;
    if (from->last->kind != IR_BRANCH)
        return true;
    const IrBlock *other = from->successors[!successor];
    return to->id > from->id &&
           (!ir_ends_in_trap(to) || ir_ends_in_trap(other) || other->id <= from->id);
}

// Of one block's edges. It matters where they save the same.
static int by_preference(const void *left, const void *right) {
    const Edge *a = left, *b = right;
    // A block that can be reached in no other way has no other chance to be fallen into.
    bool a_is_join = a->to->predecessor_count > 1, b_is_join = b->to->predecessor_count > 1;
    if (a_is_join != b_is_join)
        return a_is_join - b_is_join;
    if (a->frequency != b->frequency)
        return a->frequency < b->frequency ? 1 : -1;
    return a->to->id < b->to->id ? -1 : 1;
}

// Gives the ids at the two ends of each edge that may fall through, the greatest saving first.
static GArray *rank_edges(const IrFunction *function) {
    GArray *ranked = g_array_sized_new(false, false, sizeof(Keyed), 2 * function->block_count);
    g_autofree Edge *edges = g_new(Edge, function->block_count + 1);
    IR_EACH_BLOCK (block, function) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < block->successor_count; i++)
            if (may_fall_through(block, i))
                edges[count++] = weigh(block, i);
        if (count > 1)
            qsort(edges, count, sizeof *edges, by_preference);
        for (const Edge *edge = edges; edge < edges + count; edge++) {
            Keyed item = {sort_key_descending(edge->saving), .pair = {block->id, edge->to->id}};
            g_array_append_val(ranked, item);
        }
    }
    sort_keyed((Keyed *)ranked->data, ranked->len);
    return ranked;
}

IrBlock **layout_choose_traces(IrFunction *function) {
    ir_estimate_frequencies(function);
    g_autoptr(GArray) edges = rank_edges(function);
    g_autofree uint32_t *other_end = g_new(uint32_t, function->block_count); // of a block's trace
    g_autofree bool *is_followed_into = g_new0(bool, function->block_count);
    for (uint32_t id = 0; id < function->block_count; id++)
        other_end[id] = id;
    IrBlock **next = g_new0(IrBlock *, function->block_count);
    for (guint i = 0; i < edges->len; i++) {
        const uint32_t *ends = g_array_index(edges, Keyed, i).pair;
        uint32_t from = ends[0], to = ends[1];
        if (next[from] || is_followed_into[to] || other_end[from] == to)
            continue;
        next[from] = function->blocks[to];
        is_followed_into[to] = true;
        uint32_t head = other_end[from], tail = other_end[to];
        other_end[head] = tail;
        other_end[tail] = head;
    }
    return next;
}

// Puts the blocks in their final order: whole traces, each where its first block stood.
// Tidying would undo the order, so this comes last, and leaves none to do.
bool opt_lay_out(const IrProgram *program G_GNUC_UNUSED, IrFunction *function) {
    if (function->block_count == 1)
        return false;
    layout_split_edges(function);
    g_autofree IrBlock **next = layout_choose_traces(function);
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
