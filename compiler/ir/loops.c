#include "compiler/ir/analyse.h"
#include "compiler/ir/edit.h"

// How often a loop is taken to repeat.
#define TRIPS 8.0F
#define TRAP_CHANCE 0x1p-10F

static void push_predecessors(GPtrArray *work, const IrBlock *block, const IrBlock *header) {
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        if (ir_dominates(header, block->predecessors[i]))
            g_ptr_array_add(work, block->predecessors[i]);
}

// Walks back from the latches in `work`, stepping over the inner loops, which are known by now.
static void fill_loop(IrLoop *loop, GPtrArray *work) {
    loop->header->loop = loop;
    while (work->len) {
        IrBlock *block = g_ptr_array_steal_index_fast(work, work->len - 1);
        IrLoop *inner = block->loop;
        while (inner && inner->parent)
            inner = inner->parent;
        if (inner == loop)
            continue;
        *(inner ? &inner->parent : &block->loop) = loop;
        push_predecessors(work, inner ? inner->header : block, loop->header);
    }
}

static bool has_back_edge(const IrBlock *block) {
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        if (ir_dominates(block, block->predecessors[i]))
            return true;
    return false;
}

static void gather_loops(IrFunction *function) {
    IR_EACH_BLOCK (block, function)
        if (block->loop)
            block->loop->block_count++;
    for (uint32_t id = 0; id < function->loop_count; id++)
        if (function->loops[id]->parent)
            function->loops[id]->parent->block_count += function->loops[id]->block_count;
    // The next free index in each loop, and last of all outside them.
    g_autofree uint32_t *next = g_new0(uint32_t, function->loop_count + 1);
    g_autofree IrBlock **blocks =
        g_memdup2(function->blocks, function->block_count * sizeof *blocks);
    for (uint32_t i = 0; i < function->block_count; i++) {
        const IrLoop *loop = blocks[i]->loop;
        if (ir_is_header(blocks[i])) {
            uint32_t *outer = &next[loop->parent ? loop->parent->id : function->loop_count];
            next[loop->id] = blocks[i]->loop->first = *outer;
            *outer += loop->block_count;
        }
        blocks[i]->id = next[loop ? loop->id : function->loop_count]++;
        function->blocks[blocks[i]->id] = blocks[i];
    }
}

void ir_find_loops(IrFunction *function) {
    function->loop_count = 0;
    IR_EACH_BLOCK (block, function) {
        block->loop = NULL;
        function->loop_count += has_back_edge(block);
    }
    if (!function->loop_count)
        return;
    function->loops = ARENA_NEW(function->arena, IrLoop *, function->loop_count);
    g_autoptr(GPtrArray) work = g_ptr_array_new();
    for (uint32_t i = function->block_count, id = 0; i-- > 0;) {
        push_predecessors(work, function->blocks[i], function->blocks[i]);
        if (!work->len)
            continue;
        IrLoop *loop = function->loops[id] = ARENA_NEW(function->arena, IrLoop, 1);
        *loop = (IrLoop){.header = function->blocks[i], .id = id++};
        fill_loop(loop, work);
    }
    for (uint32_t id = function->loop_count; id-- > 0;) {
        IrLoop *loop = function->loops[id];
        loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
    }
    gather_loops(function);
}

static bool leaves_loop(const IrBlock *from, uint32_t successor) {
    return from->loop && !ir_loop_holds(from->loop, from->successors[successor]);
}

// A trap is rare, staying in a loop is likelier than leaving it, and two values are more often
// unequal.
static float chance_of_first_successor(const IrBlock *block) {
    if (ir_ends_in_trap(block->successors[0]) != ir_ends_in_trap(block->successors[1]))
        return ir_ends_in_trap(block->successors[0]) ? TRAP_CHANCE : 1 - TRAP_CHANCE;
    if (leaves_loop(block, 0) != leaves_loop(block, 1))
        return leaves_loop(block, 0) ? 1 / TRIPS : 1 - 1 / TRIPS;
    const IrValue *condition = block->last->operands[0];
    if (ir_has_flags(condition, OP_COMPARES) && op_is(condition->op, OP_COMMUTES))
        return op_evaluate(condition->op, 0, 0) ? 0.375F : 0.625F;
    return 0.5F;
}

float ir_edge_frequency(const IrBlock *from, uint32_t successor) {
    if (from->last->kind == IR_SWITCH && ir_ends_in_trap(from->successors[successor]))
        return from->frequency * TRAP_CHANCE / (float)from->successor_count;
    if (from->last->kind != IR_BRANCH)
        return from->frequency / (float)from->successor_count;
    float chance = chance_of_first_successor(from);
    return from->frequency * (successor ? 1 - chance : chance);
}

// A loop's exits together run no more often than it is entered, however many there are.
static float entering_frequency(const IrBlock *block) {
    float sum = 0, limit = block->dominator->frequency;
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        if (block->predecessors[i]->id < block->id)
            sum += ir_edge_frequency(block->predecessors[i], block->predecessor_slots[i]);
    const IrLoop *loop = block->dominator->loop;
    for (; loop && !ir_loop_holds(loop, block); loop = loop->parent)
        limit = loop->header->frequency / TRIPS;
    return MIN(sum, limit);
}

void ir_estimate_frequencies(IrFunction *function) {
    ir_analyse(function);
    IR_EACH_BLOCK (block, function) {
        float frequency = block->dominator ? entering_frequency(block) : 1;
        block->frequency = CLAMP(frequency * (ir_is_header(block) ? TRIPS : 1), 1e-12F, 1e12F);
    }
}
