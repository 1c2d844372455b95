#include "compiler/back/liveness.h"

#include "support/limits.h"

#include <string.h>

bool liveness_is_affordable(const Routine *routine) {
    if ((uint64_t)routine->place_count * routine->block_count <= LIMIT_LIVE_PAIRS)
        return true;
    Arena *arena = arena_new();
    bool is_affordable = live_sets_find(&(LiveSets){0}, routine, arena, LIMIT_LIVE_PAIRS);
    arena_free(arena);
    return is_affordable;
}

Liveness *liveness_new(const Routine *routine) {
    Arena *arena = arena_new();
    Liveness *liveness = ARENA_NEW(arena, Liveness, 1);
    *liveness = (Liveness){.arena = arena, .routine = routine, .place_count = routine->place_count};
    live_sets_find(&liveness->sets, routine, arena, UINT64_MAX);
    liveness->leaving = ARENA_NEW(arena, uint64_t, liveness->sets.word_count);
    return liveness;
}

void liveness_free(Liveness *liveness) {
    if (liveness)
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
    uint32_t *room;   // before each list
    uint64_t *open;   // the set of the places whose first range is
    uint32_t *in_use; // the indices of the words of `open` that may not be 0,
    bool *is_in_use;  // each once
    uint32_t use_count;
} RangeBuilder;

static void add_range(RangeBuilder *builder, uint32_t place, uint32_t start, uint32_t end) {
    Ranges *ranges = &builder->liveness->ranges[place];
    if (ranges->count && ranges->items[0].start <= end) {
        ranges->items[0].start = MIN(start, ranges->items[0].start);
        return;
    }
    if (builder->room[place] == 0) {
        builder->room[place] = MAX(ranges->count, 1);
        Range *storage =
            ARENA_NEW(builder->liveness->arena, Range, builder->room[place] + ranges->count);
        storage += builder->room[place];
        if (ranges->count)
            memcpy(storage, ranges->items, ranges->count * sizeof(Range));
        ranges->items = storage;
    }
    builder->room[place]--;
    ranges->count++;
    *--ranges->items = (Range){start, end};
}

static void open_bits(RangeBuilder *builder, uint32_t index, uint64_t bits) {
    builder->open[index] |= bits;
    if (!builder->is_in_use[index])
        builder->in_use[builder->use_count++] = index;
    builder->is_in_use[index] = true;
}

// Steps from the start of the next block to the end of this one.
static void cross_into(RangeBuilder *builder, const Block *block) {
    Liveness *liveness = builder->liveness;
    const LiveSets *sets = &liveness->sets;
    uint32_t border = liveness->block_point[block->id + 1];
    focus(liveness, block);
    while (builder->use_count > 0) {
        uint32_t index = builder->in_use[--builder->use_count];
        for (uint64_t bits = builder->open[index] & ~liveness->leaving[index]; bits;
             bits &= bits - 1)
            liveness->ranges[live_first_place(sets, index, bits)].items[0].start = border;
        builder->open[index] &= liveness->leaving[index];
        builder->is_in_use[index] = false;
    }
    LIVE_EACH_WORD (word, sets, block->id) {
        for (uint64_t bits = word->bits & ~builder->open[word->index]; bits; bits &= bits - 1)
            add_range(builder, live_first_place(sets, word->index, bits), OPEN, border);
        open_bits(builder, word->index, word->bits);
    }
}

static void add_block_ranges(RangeBuilder *builder, const Block *block) {
    Liveness *liveness = builder->liveness;
    const uint32_t *numbers = liveness->sets.numbers;
    uint32_t places[ACCESS_LIMIT];
    cross_into(builder, block);
    for (uint32_t i = block->count; i-- > 0;) {
        uint32_t point = liveness_point(liveness, block, i);
        for (unsigned k = instruction_writes(&block->code[i], liveness->place_count, places);
             k--;) {
            Ranges *ranges = &liveness->ranges[places[k]];
            if (ranges->count && ranges->items[0].start == OPEN)
                ranges->items[0].start = point + 1;
            else
                add_range(builder, places[k], point + 1, point + 2);
            builder->open[numbers[places[k]] / 64] &= ~live_bit(numbers[places[k]]);
        }
        for (unsigned k = instruction_reads(&block->code[i], liveness->place_count, places); k--;) {
            add_range(builder, places[k], OPEN, point + 1);
            if (numbers[places[k]])
                open_bits(builder, numbers[places[k]] / 64, live_bit(numbers[places[k]]));
        }
    }
}

// What is still open at the end starts at the first point, as it says.
Liveness *liveness_with_ranges(const Routine *routine) {
    Liveness *liveness = liveness_new(routine);
    Arena *arena = liveness->arena;
    uint32_t words = liveness->sets.word_count;
    liveness->block_point = ARENA_NEW(arena, uint32_t, routine->block_count + 1);
    for (uint32_t b = 0; b < routine->block_count; b++)
        liveness->block_point[b + 1] =
            liveness_point(liveness, routine->blocks[b], routine->blocks[b]->count);
    liveness->ranges = ARENA_NEW(arena, Ranges, liveness->place_count);
    RangeBuilder builder = {.liveness = liveness,
                            .room = ARENA_NEW(arena, uint32_t, liveness->place_count),
                            .open = ARENA_NEW(arena, uint64_t, words),
                            .in_use = ARENA_NEW(arena, uint32_t, words),
                            .is_in_use = ARENA_NEW(arena, bool, words)};
    for (uint32_t b = routine->block_count; b-- > 0;)
        add_block_ranges(&builder, routine->blocks[b]);
    return liveness;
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

static NextUse *next_use_of(const Liveness *liveness, uint32_t place) {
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
