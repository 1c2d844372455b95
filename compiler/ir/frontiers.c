// With the edges in the dominator tree's preorder of their sources, those that leave a block's
// subtree are a range. Such an edge's target is in the block's frontier if the target's dominator
// comes before the block, and the edge is the range's first to that target if the one before it
// also does. So each edge has a threshold, the earliest block for which both hold, and a tree of
// minima finds the edges of a range whose thresholds are low enough.
#include "compiler/ir/frontiers.h"

typedef struct {
    uint32_t least;       // of the thresholds below it
    uint32_t left, round; // the least of those that this round has not taken
} Node;

struct IrFrontiers {
    uint32_t *first_edges; // by place in the preorder
    IrBlock **joins;       // by edge
    Node *nodes;           // 1 is the root, and edge i is width + i
    uint32_t width;
};

typedef struct {
    IrFrontiers *frontiers;
    uint32_t place, start, end, round;
    IrJoinVisitor *visit;
    void *context;
} Search;

static void list_edges(IrFrontiers *frontiers, const IrFunction *function) {
    g_autofree IrBlock **preorder = g_new(IrBlock *, function->block_count);
    g_autofree uint32_t *thresholds = g_new(uint32_t, function->block_count); // for the next edge
    IR_EACH_BLOCK (block, function) {
        preorder[block->enter] = block;
        thresholds[block->id] = block->dominator ? block->dominator->enter + 1 : 0;
    }
    uint32_t count = 0;
    for (uint32_t place = 0; place < function->block_count; place++) {
        IR_EACH_ITEM(IrBlock, join, preorder[place]->successors, preorder[place]->successor_count) {
            if (join->dominator == preorder[place])
                continue;
            frontiers->nodes[frontiers->width + count].least = thresholds[join->id];
            frontiers->joins[count++] = join;
            thresholds[join->id] = place + 1;
        }
        frontiers->first_edges[place + 1] = count;
    }
    for (; count < frontiers->width; count++)
        frontiers->nodes[frontiers->width + count].least = UINT32_MAX;
}

IrFrontiers *ir_frontiers_new(Arena *arena, const IrFunction *function) {
    uint32_t most = 0;
    IR_EACH_BLOCK (block, function)
        most += block->predecessor_count > 1 ? block->predecessor_count : 0;
    uint32_t width = 1U << g_bit_storage(most);
    IrFrontiers *frontiers = ARENA_NEW(arena, IrFrontiers, 1);
    *frontiers =
        (IrFrontiers){ARENA_NEW(arena, uint32_t, function->block_count + 1),
                      ARENA_NEW(arena, IrBlock *, most), ARENA_NEW(arena, Node, 2 * width), width};
    list_edges(frontiers, function);
    Node *nodes = frontiers->nodes;
    for (uint32_t i = width - 1; i > 0; i--)
        nodes[i].least = MIN(nodes[2 * i].least, nodes[2 * i + 1].least);
    return frontiers;
}

// The node stands for `width` edges from `start`. Gives the least threshold that is left there.
static uint32_t take(const Search *search, uint32_t index, uint32_t start, uint32_t width) {
    Node *node = &search->frontiers->nodes[index];
    uint32_t left = node->round == search->round ? node->left : node->least;
    if (left > search->place || start >= search->end || start + width <= search->start)
        return left;
    node->round = search->round;
    if (width == 1) {
        search->visit(search->context, search->frontiers->joins[start]);
        return node->left = UINT32_MAX;
    }
    uint32_t first = take(search, 2 * index, start, width / 2);
    uint32_t second = take(search, 2 * index + 1, start + width / 2, width / 2);
    return node->left = MIN(first, second);
}

void ir_frontier_visit(IrFrontiers *frontiers, const IrBlock *block, uint32_t round,
                       IrJoinVisitor *visit, void *context) {
    const uint32_t *first_edges = frontiers->first_edges;
    take(&(Search){frontiers, block->enter, first_edges[block->enter], first_edges[block->leave],
                   round, visit, context},
         1, 0, frontiers->width);
}
