#include "compiler/back/liveness.h"

#include "support/limits.h"

#include <string.h>

bool liveness_is_affordable(const Routine *routine) {
    if ((uint64_t)routine->place_count * routine->block_count <= LIMIT_LIVE_PAIRS)
        return true;
    Arena *arena = arena_new();
    Mentions mentions = mentions_find(routine, NULL, arena);
    bool is_affordable =
        live_sets_find(&(LiveSets){0}, routine, &mentions, arena, LIMIT_LIVE_PAIRS);
    g_free(mentions.items);
    arena_free(arena);
    return is_affordable;
}

Liveness *liveness_of_some(const Routine *routine, const bool *wanted) {
    Arena *arena = arena_new();
    Mentions mentions = mentions_find(routine, wanted, arena);
    Liveness *liveness = ARENA_NEW(arena, Liveness, 1);
    *liveness = (Liveness){.arena = arena,
                           .routine = routine,
                           .place_count = routine->place_count,
                           .mentions = mentions};
    live_sets_find(&liveness->sets, routine, &mentions, arena, UINT64_MAX);
    liveness->leaving = ARENA_NEW(arena, uint64_t, liveness->sets.word_count);
    return liveness;
}

Liveness *liveness_new(const Routine *routine) {
    return liveness_of_some(routine, NULL);
}

void liveness_free(Liveness *liveness) {
    if (!liveness)
        return;
    g_free(liveness->mentions.items);
    arena_free(liveness->arena);
}

// Makes `leaving` this block's set.
static void focus(Liveness *liveness, const Block *block) {
    LIVE_EACH_WORD (word, &liveness->sets, liveness->focus)
        liveness->leaving[word->index] = 0;
    liveness->focus = block->id;
    LIVE_EACH_WORD (word, &liveness->sets, block->id)
        liveness->leaving[word->index] = word->bits;
}

// Ranges are found last to first, so each list grows downward from the end of its storage. A range
// is open until its start is found, and costs nothing in the blocks that it only passes through.
enum { OPEN = 0 };

typedef struct {
    Liveness *liveness;
    Range *singles;   // the storage of each list while it has one range, as most do
    uint32_t *room;   // before each list
    uint64_t *open;   // the set of the places whose first range is
    uint32_t *in_use; // the indices of the words of `open` that may not be 0,
    bool *is_in_use;  // each once
    uint32_t use_count;
} RangeBuilder;

static void make_room(RangeBuilder *builder, uint32_t place) {
    Ranges *ranges = &builder->liveness->ranges[place];
    uint32_t room = builder->room[place] = ranges->count + 2;
    Range *storage = ARENA_NEW(builder->liveness->arena, Range, room + ranges->count);
    ranges->items = memcpy(storage + room, ranges->items, ranges->count * sizeof(Range));
}

static inline void add_range(RangeBuilder *builder, uint32_t place, uint32_t start, uint32_t end) {
    Ranges *ranges = &builder->liveness->ranges[place];
    if (ranges->count == 0) {
        builder->singles[place] = (Range){start, end};
        *ranges = (Ranges){&builder->singles[place], 1};
    } else if (ranges->items[0].start <= end) {
        ranges->items[0].start = MIN(start, ranges->items[0].start);
    } else {
        if (builder->room[place] == 0)
            make_room(builder, place);
        builder->room[place]--;
        ranges->count++;
        *--ranges->items = (Range){start, end};
    }
}

static void open_bits(RangeBuilder *builder, uint32_t index, uint64_t bits) {
    builder->open[index] |= bits;
    if (!builder->is_in_use[index])
        builder->in_use[builder->use_count++] = index;
    builder->is_in_use[index] = true;
}

// Starts at `border` the open ranges that the block does not leave live.
static void close_ranges(RangeBuilder *builder, const Block *block, uint32_t border) {
    Liveness *liveness = builder->liveness;
    const LiveSets *sets = &liveness->sets;
    focus(liveness, block);
    while (builder->use_count > 0) {
        uint32_t index = builder->in_use[--builder->use_count];
        for (uint64_t bits = builder->open[index] & ~liveness->leaving[index]; bits;
             bits &= bits - 1)
            liveness->ranges[live_first_place(sets, index, bits)].items[0].start = border;
        builder->open[index] &= liveness->leaving[index];
        builder->is_in_use[index] = false;
    }
}

// Steps from the start of the next block to the end of this one. If values flow from one into the
// other, all that is open stays so.
static void cross_into(RangeBuilder *builder, const Block *block) {
    const LiveSets *sets = &builder->liveness->sets;
    uint32_t border = builder->liveness->mentions.points[block->id + 1];
    if (!block->successor_count ||
        block->successors[block->successor_count - 1]->id != block->id + 1)
        close_ranges(builder, block, border);
    LIVE_EACH_WORD (word, sets, block->id) {
        for (uint64_t bits = word->bits & ~builder->open[word->index]; bits; bits &= bits - 1)
            add_range(builder, live_first_place(sets, word->index, bits), OPEN, border);
        open_bits(builder, word->index, word->bits);
    }
}

static void add_mention(RangeBuilder *builder, const Mention *mention) {
    uint32_t place = mention->place, number = builder->liveness->sets.numbers[place];
    Ranges *ranges = &builder->liveness->ranges[place];
    bool is_open = ranges->count && ranges->items[0].start == OPEN;
    if (mention_writes(mention)) {
        if (is_open)
            ranges->items[0].start = mention->point;
        else
            add_range(builder, place, mention->point, mention->point + 1);
        builder->open[number / 64] &= ~live_bit(number);
    } else if (!is_open) {
        add_range(builder, place, OPEN, mention->point + 1);
        if (number)
            open_bits(builder, number / 64, live_bit(number));
    }
}

// What is still open at the end starts at the first point, as it says.
Liveness *liveness_add_ranges(Liveness *liveness) {
    Arena *arena = liveness->arena;
    const Mentions *mentions = &liveness->mentions;
    uint32_t words = liveness->sets.word_count;
    liveness->ranges = ARENA_NEW(arena, Ranges, liveness->place_count);
    RangeBuilder builder = {.liveness = liveness,
                            .singles = ARENA_NEW(arena, Range, liveness->place_count),
                            .room = ARENA_NEW(arena, uint32_t, liveness->place_count),
                            .open = ARENA_NEW(arena, uint64_t, words),
                            .in_use = ARENA_NEW(arena, uint32_t, words),
                            .is_in_use = ARENA_NEW(arena, bool, words)};
    for (uint32_t b = liveness->routine->block_count; b-- > 0;) {
        cross_into(&builder, liveness->routine->blocks[b]);
        for (uint32_t i = mentions->starts[b + 1]; i-- > mentions->starts[b];)
            add_mention(&builder, &mentions->items[i]);
    }
    return liveness;
}

Liveness *liveness_with_ranges(const Routine *routine) {
    return liveness_add_ranges(liveness_new(routine));
}

bool ranges_cover(const Ranges *ranges, uint32_t point) {
    uint32_t index = ranges_find(ranges, point);
    return index < ranges->count && ranges->items[index].start <= point;
}

// What lies ahead of a place's present value, while a block is scanned backward.
typedef struct NextUse {
    uint32_t scan; // the last that met the place; one block may be scanned twice
    uint32_t until;
    uint16_t readers; // 0 if nothing does
} NextUse;

static inline NextUse *next_use_of(const Liveness *liveness, uint32_t place) {
    if (place >= liveness->place_count && place != PLACE_ACCUMULATOR)
        return NULL;
    place = MIN(place, liveness->place_count);
    NextUse *next = &liveness->next_uses[place];
    if (next->scan != liveness->scan) {
        uint32_t number = liveness->sets.numbers[place];
        bool leaves = liveness->leaving[number / 64] & live_bit(number);
        *next = (NextUse){liveness->scan, LIVE_OUT, leaves ? 2 : 0};
    }
    return next;
}

// Gives whether this is the last read.
static bool note_read(NextUse *next, uint32_t index) {
    bool is_last = next->readers == 0;
    if (is_last)
        next->until = index;
    next->readers = MIN(next->readers + 1, 2);
    return is_last;
}

static void note_write(NextUse *next, uint32_t index, uint32_t *until, uint16_t *readers) {
    *until = !next ? LIVE_OUT : next->readers ? next->until : index;
    *readers = next ? next->readers : 0;
    if (next)
        next->readers = 0;
}

static void scan_instruction(Liveness *liveness, const Block *block, uint32_t index,
                             Lifetime *lifetime) {
    const Instruction *instruction = &block->code[index];
    const Row *row = instruction->row;
    lifetime->dying = lifetime->readers = 0;
    for (unsigned i = 0; i < row->field_count; i++)
        if (row->fields[i].written)
            note_write(next_use_of(liveness, instruction->operands[i]), index, &lifetime->until[i],
                       &lifetime->readers);
    if (row->effect.control == CONTROL_CALL) {
        uint32_t places[ACCESS_LIMIT];
        for (unsigned k = instruction_writes(instruction, liveness->place_count, places); k--;)
            next_use_of(liveness, places[k])->readers = 0;
        // A callee reads the arguments in its frame after the call itself is over.
        uint32_t when = instruction->arguments ? index : index + 1;
        unsigned count = instruction_reads(instruction, liveness->place_count, places);
        for (unsigned k = count - MIN(count, instruction->argument_count); k < count; k++)
            note_read(next_use_of(liveness, places[k]), when);
    }
    for (unsigned i = 0; i < row->field_count; i++) {
        NextUse *next =
            row->fields[i].read ? next_use_of(liveness, instruction->operands[i]) : NULL;
        if (next && note_read(next, index))
            lifetime->dying |= 1U << i;
    }
}

void liveness_scan_into(Liveness *liveness, const Block *block, Lifetime *lifetimes) {
    if (!liveness->next_uses)
        liveness->next_uses = ARENA_NEW(liveness->arena, NextUse, liveness->place_count + 1);
    liveness->scan++;
    focus(liveness, block);
    for (uint32_t i = block->count; i-- > 0;)
        scan_instruction(liveness, block, i, &lifetimes[i]);
}
