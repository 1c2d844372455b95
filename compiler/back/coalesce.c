#include "compiler/back/liveness.h"
#include "compiler/back/naive.h"
#include "compiler/back/passes.h"

#include <string.h>

typedef struct {
    uint32_t to, from;
    float frequency;
} Copy;

typedef struct {
    Liveness *liveness;
    uint32_t *leader;
    uint32_t *capacity; // of a list of ranges that has grown, else 0
} Classes;

static uint32_t leader_of(const Classes *classes, uint32_t place) {
    while (classes->leader[place] != place)
        place = classes->leader[place] = classes->leader[classes->leader[place]];
    return place;
}

static bool overlap(const Ranges *few, const Ranges *many) {
    for (uint32_t i = 0; i < few->count; i++) {
        uint32_t index = ranges_find(many, few->items[i].start);
        if (index < many->count && many->items[index].start < few->items[i].end)
            return true;
    }
    return false;
}

// Merges from the back, so that only the ranges after the first new one move.
static void absorb(Classes *classes, uint32_t keeper, const Ranges *few) {
    Ranges *many = &classes->liveness->ranges[keeper];
    uint32_t total = many->count + few->count;
    if (classes->capacity[keeper] < total) {
        classes->capacity[keeper] = 2 * total;
        Range *grown = ARENA_NEW(classes->liveness->arena, Range, 2 * total);
        many->items = memcpy(grown, many->items, many->count * sizeof(Range));
    }
    for (uint32_t old = many->count, added = few->count; added > 0;) {
        bool take_old = old > 0 && many->items[old - 1].start > few->items[added - 1].start;
        uint32_t at = old + added - 1;
        many->items[at] = take_old ? many->items[--old] : few->items[--added];
    }
    many->count = total;
}

static void try_to_join(Classes *classes, uint32_t a, uint32_t b) {
    const Ranges *ranges = classes->liveness->ranges;
    uint32_t keeper = ranges[a].count >= ranges[b].count ? a : b, other = keeper == a ? b : a;
    if (a == b || overlap(&ranges[other], &ranges[keeper]))
        return;
    absorb(classes, keeper, &ranges[other]);
    classes->leader[other] = keeper;
}

static int hottest_first(const void *a, const void *b) {
    float left = ((const Copy *)a)->frequency, right = ((const Copy *)b)->frequency;
    return (left < right) - (left > right);
}

void coalesce(Routine *routine) {
    g_autoptr(GArray) copies = g_array_new(false, false, sizeof(Copy));
    for (uint32_t b = 0; b < routine->block_count; b++) {
        const Block *block = routine->blocks[b];
        for (const Instruction *move = block->code; move < block->code + block->count; move++) {
            Copy copy = {move->operands[NAIVE_RESULT], move->operands[NAIVE_FIRST],
                         block->frequency};
            if (naive_is_copy(move) && MAX(copy.to, copy.from) < routine->place_count)
                g_array_append_val(copies, copy);
        }
    }
    if (copies->len == 0)
        return;
    g_array_sort(copies, hottest_first);

    g_autoptr(Liveness) liveness = liveness_new(routine);
    liveness_find_ranges(liveness);
    Classes classes = {liveness, ARENA_NEW(liveness->arena, uint32_t, routine->place_count),
                       ARENA_NEW(liveness->arena, uint32_t, routine->place_count)};
    for (uint32_t place = 0; place < routine->place_count; place++)
        classes.leader[place] = place;
    for (guint i = 0; i < copies->len; i++) {
        const Copy *copy = &g_array_index(copies, Copy, i);
        try_to_join(&classes, leader_of(&classes, copy->to), leader_of(&classes, copy->from));
    }
    for (uint32_t place = 0; place < routine->place_count; place++)
        classes.leader[place] = leader_of(&classes, place);
    routine_rename(routine, classes.leader);
}
