// An owner's subtree is a span of the dominator tree's preorder. The spans nest, so their ends cut
// that order into stretches with one nearest owner each.
#include "compiler/ir/territories.h"

#include "support/search.h"

#include <stdlib.h>

typedef struct {
    uint32_t start;
    IrBlock *owner;
} Stretch;

struct IrTerritories {
    Stretch *stretches; // in order; of several with one start, the last holds
    IrBlock **open;     // the owners whose spans hold the place reached, above a NULL
    uint32_t count, depth;
};

IrTerritories *ir_territories_new(Arena *arena, uint32_t block_count) {
    IrTerritories *territories = ARENA_NEW(arena, IrTerritories, 1);
    territories->stretches = ARENA_NEW(arena, Stretch, 2 * block_count + 1);
    territories->open = ARENA_NEW(arena, IrBlock *, block_count + 1);
    return territories;
}

static int by_preorder(const void *a, const void *b) {
    uint32_t first = (*(IrBlock *const *)a)->enter, second = (*(IrBlock *const *)b)->enter;
    return (first > second) - (first < second);
}

static void start_stretch(IrTerritories *territories, uint32_t start) {
    territories->stretches[territories->count++] =
        (Stretch){start, territories->open[territories->depth]};
}

static void close_spans(IrTerritories *territories, uint32_t place) {
    while (territories->depth && territories->open[territories->depth]->leave <= place)
        start_stretch(territories, territories->open[territories->depth--]->leave);
}

void ir_territories_divide(IrTerritories *territories, IrBlock **owners, uint32_t count) {
    qsort(owners, count, sizeof *owners, by_preorder);
    territories->count = 0;
    start_stretch(territories, 0);
    for (uint32_t i = 0; i < count; i++) {
        close_spans(territories, owners[i]->enter);
        territories->open[++territories->depth] = owners[i];
        start_stretch(territories, owners[i]->enter);
    }
    close_spans(territories, UINT32_MAX);
}

IrBlock *ir_territories_owner(const IrTerritories *territories, const IrBlock *block) {
    const Stretch *stretches = territories->stretches;
    return stretches[FIRST_INDEX(i, territories->count, stretches[i].start > block->enter) - 1]
        .owner;
}
