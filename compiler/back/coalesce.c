#include "compiler/back/liveness.h"
#include "compiler/back/naive.h"
#include "compiler/back/passes.h"
#include "support/sort.h"

#include <string.h>

typedef struct {
    Ranges ranges;
    uint32_t capacity; // 0 until it has grown
} List;

// A class's ranges lie in two lists, so that adding a few does not move a great many.
typedef struct {
    List settled, recent;
} Class;

typedef struct {
    Arena *arena;
    uint32_t *leader;
    Class *items;
} Classes;

static bool overlap(const Ranges *few, const Ranges *many) {
    for (uint32_t i = 0; i < few->count; i++) {
        uint32_t index = ranges_find(many, few->items[i].start);
        if (index < many->count && many->items[index].start < few->items[i].end)
            return true;
    }
    return false;
}

// Merges from the back, so that only the ranges after the first new one move.
static void absorb(Arena *arena, List *list, const Ranges *few) {
    Ranges *many = &list->ranges;
    uint32_t total = many->count + few->count;
    if (few->count > 0 && list->capacity < total) {
        list->capacity = 2 * total;
        Range *grown = ARENA_NEW(arena, Range, 2 * total);
        many->items = many->count ? memcpy(grown, many->items, many->count * sizeof(Range)) : grown;
    }
    for (uint32_t old = many->count, added = few->count; added > 0;) {
        bool take_old = old > 0 && many->items[old - 1].start > few->items[added - 1].start;
        uint32_t at = old + added - 1;
        many->items[at] = take_old ? many->items[--old] : few->items[--added];
    }
    many->count = total;
}

static void settle(Arena *arena, Class *item) {
    absorb(arena, &item->settled, &item->recent.ranges);
    item->recent.ranges.count = 0;
}

static void try_to_join(Classes *classes, uint32_t a, uint32_t b) {
    bool keeps_a = classes->items[a].settled.ranges.count >= classes->items[b].settled.ranges.count;
    Class *keeper = &classes->items[keeps_a ? a : b], *other = &classes->items[keeps_a ? b : a];
    if (a == b)
        return;
    settle(classes->arena, other);
    const Ranges *few = &other->settled.ranges;
    if (overlap(few, &keeper->settled.ranges) || overlap(few, &keeper->recent.ranges))
        return;
    absorb(classes->arena, &keeper->recent, few);
    if ((uint64_t)keeper->recent.ranges.count * keeper->recent.ranges.count >
        keeper->settled.ranges.count)
        settle(classes->arena, keeper);
    classes->leader[keeps_a ? b : a] = keeps_a ? a : b;
}

// Gives the pair of places of each, the hottest first, and marks those places.
static GArray *list_copies(const Routine *routine, bool *is_copied) {
    GArray *copies = g_array_new(false, false, sizeof(Keyed));
    EACH_BLOCK (block, routine) {
        EACH_INSTRUCTION (move, block) {
            uint32_t to = move->operands[NAIVE_RESULT], from = move->operands[NAIVE_FIRST];
            if (!naive_is_copy(move) || MAX(to, from) >= routine->place_count)
                continue;
            Keyed copy = {sort_key_descending(block->frequency), .pair = {to, from}};
            g_array_append_val(copies, copy);
            is_copied[to] = is_copied[from] = true;
        }
    }
    sort_keyed((Keyed *)copies->data, copies->len);
    return copies;
}

void coalesce(Routine *routine) {
    g_autofree bool *is_copied = g_new0(bool, routine->place_count);
    g_autoptr(GArray) copies = list_copies(routine, is_copied);
    if (copies->len == 0)
        return;
    g_autoptr(Liveness) liveness = liveness_add_ranges(liveness_of_some(routine, is_copied));
    g_autofree uint32_t *names = names_new(routine->place_count);
    Classes classes = {liveness->arena, names,
                       ARENA_NEW(liveness->arena, Class, routine->place_count)};
    for (uint32_t place = 0; place < routine->place_count; place++)
        classes.items[place].settled.ranges = liveness->ranges[place];
    for (guint i = 0; i < copies->len; i++) {
        const uint32_t *pair = g_array_index(copies, Keyed, i).pair;
        try_to_join(&classes, names_leader(names, pair[0]), names_leader(names, pair[1]));
    }
    for (uint32_t place = 0; place < routine->place_count; place++)
        names[place] = names_leader(names, place);
    routine_rename(routine, names);
}
