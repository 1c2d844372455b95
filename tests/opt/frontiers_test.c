// Holds dominators and frontiers to their definitions, on random graphs that need not be reducible.
#include "compiler/ir/analyse.h"
#include "compiler/ir/edit.h"
#include "compiler/ir/frontiers.h"

#include <criterion/criterion.h>

enum { BLOCKS = 60, GRAPHS = 300 };

typedef uint64_t BlockSet;

// Mostly short steps forwards, so that the dominator tree is deep.
static IrFunction *random_graph(Arena *arena, GRand *random) {
    IrFunction *function = ir_function_new(arena, "graph", 0, 1);
    while (function->block_count < BLOCKS)
        ir_block_new(function);
    IrBlock **blocks = function->blocks;
    int leaps = g_rand_int_range(random, 2, 12);
    for (int i = 0; i + 1 < BLOCKS; i++) {
        int other = g_rand_int_range(random, 0, leaps) ? i + g_rand_int_range(random, -3, 4)
                                                       : g_rand_int_range(random, 1, BLOCKS);
        if (other > 0 && other < BLOCKS && other != i + 1)
            ir_end_with_branch(function, blocks[i], ir_constant(function, 0), blocks[i + 1],
                               blocks[other], 1);
        else
            ir_end_with_jump(function, blocks[i], blocks[i + 1], 1);
    }
    ir_analyse(function);
    return function;
}

static BlockSet reach(const IrBlock *block, const IrBlock *avoided, BlockSet seen) {
    if (block == avoided || seen >> block->id & 1)
        return seen;
    seen |= (BlockSet)1 << block->id;
    for (uint32_t i = 0; i < block->successor_count; i++)
        seen = reach(block->successors[i], avoided, seen);
    return seen;
}

static BlockSet defined_frontier(const IrFunction *function, const IrBlock *block) {
    BlockSet joins = 0;
    IR_EACH_BLOCK (join, function)
        for (uint32_t i = 0; i < join->predecessor_count; i++)
            if (ir_dominates(block, join->predecessors[i]) &&
                (join == block || !ir_dominates(block, join)))
                joins |= (BlockSet)1 << join->id;
    return joins;
}

static void add_join(void *joins, IrBlock *join) {
    *(BlockSet *)joins |= (BlockSet)1 << join->id;
}

Test(frontiers, are_as_defined) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned graph = 0; graph < GRAPHS; graph++) {
        Arena *arena = arena_new();
        IrFunction *function = random_graph(arena, random);
        IrFrontiers *frontiers = ir_frontiers_new(arena, function);
        IR_EACH_BLOCK (block, function) {
            BlockSet dominated = 0, found = 0;
            IR_EACH_BLOCK (other, function)
                dominated |= (BlockSet)ir_dominates(block, other) << other->id;
            cr_assert_eq(dominated ^ reach(function->blocks[0], block, 0),
                         ((BlockSet)1 << BLOCKS) - 1, "graph %u, b%u", graph, block->id);

            // The second block shares the first one's round.
            const IrBlock *second = function->blocks[g_rand_int_range(random, 0, BLOCKS)];
            BlockSet wanted = defined_frontier(function, block);
            ir_frontier_visit(frontiers, block, block->id + 1, add_join, &found);
            cr_assert_eq(found, wanted, "graph %u, b%u", graph, block->id);
            ir_frontier_visit(frontiers, second, block->id + 1, add_join, &found);
            cr_assert_eq(found, wanted | defined_frontier(function, second));
        }
        arena_free(arena);
    }
}
