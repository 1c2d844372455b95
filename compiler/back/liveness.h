// Which places hold a value that is still needed, and where.
#pragma once

#include "compiler/back/live_sets.h"
#include "support/search.h"

// Of points.
typedef struct {
    uint32_t start, end;
} Range;

typedef struct {
    Range *items; // in order, and apart
    uint32_t count;
} Ranges;

typedef struct {
    Arena *arena;
    const Routine *routine;
    uint32_t place_count;
    Mentions mentions;
    LiveSets sets;
    Ranges *ranges;    // of each place, if they were asked for
    uint64_t *leaving; // the whole set of the block whose id is `focus`
    uint32_t focus;
    struct NextUse *next_uses;
    uint32_t scan; // counts the calls of liveness_scan
} Liveness;

// Whether its live places, summed over its blocks, are within LIMIT_LIVE_PAIRS.
bool liveness_is_affordable(const Routine *routine);

Liveness *liveness_new(const Routine *routine);
Liveness *liveness_with_ranges(const Routine *routine);

// As if the routine had only the places that are `wanted`, which is cheaper. NULL wants them all.
Liveness *liveness_of_some(const Routine *routine, const bool *wanted);
// Gives the same object.
Liveness *liveness_add_ranges(Liveness *liveness);

void liveness_free(Liveness *liveness);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Liveness, liveness_free)

static inline uint32_t liveness_point(const Liveness *liveness, const Block *block,
                                      uint32_t index) {
    return liveness->mentions.points[block->id] + 2 + 2 * index;
}

// Of the instruction, in its block.
static inline uint32_t liveness_index(const Liveness *liveness, const Block *block,
                                      const Mention *mention) {
    return (mention->point - liveness_point(liveness, block, 0)) / 2;
}

// The first range that ends after `point`, or the count.
static inline uint32_t ranges_find(const Ranges *ranges, uint32_t point) {
    return FIRST_INDEX(i, ranges->count, ranges->items[i].end > point);
}

bool ranges_cover(const Ranges *ranges, uint32_t point);

static inline bool liveness_enters(const Liveness *liveness, uint32_t place, const Block *block) {
    return ranges_cover(&liveness->ranges[place], liveness->mentions.points[block->id]);
}

static inline bool liveness_leaves(const Liveness *liveness, uint32_t place, const Block *block) {
    return live_sets_hold(&liveness->sets, block->id, place);
}

#define LIVE_OUT UINT32_MAX

// The fate of an instruction's operands within its block.
typedef struct {
    uint32_t until[ROW_FIELDS]; // for a written field: the index of its last reader, or LIVE_OUT
    uint16_t dying;             // a bit for each field that is its value's last read
    uint16_t readers;           // how often what it writes is read, up to 2
} Lifetime;

// Fills in one for each instruction of the block.
void liveness_scan_into(Liveness *liveness, const Block *block, Lifetime *lifetimes);

// The same in new memory, for the caller to free.
static inline Lifetime *liveness_scan(Liveness *liveness, const Block *block) {
    Lifetime *lifetimes = g_new(Lifetime, block->count);
    liveness_scan_into(liveness, block, lifetimes);
    return lifetimes;
}
