#include "compiler/back/liveness.h"

#include "support/limits.h"

#include <string.h>

// A place is live in a block, read there before it is written, or written there.
typedef struct {
    uint32_t place, block;
} Pair;

typedef struct {
    Pair *items;
    size_t count, capacity;
} Pairs;

static void add_pair(Pairs *pairs, uint32_t place, uint32_t block) {
    if (pairs->count == pairs->capacity) {
        pairs->capacity = MAX(64, 2 * pairs->capacity);
        pairs->items = g_renew(Pair, pairs->items, pairs->capacity);
    }
    pairs->items[pairs->count++] = (Pair){place, block};
}

// Sorts by counting, and frees the list: key k's others are (*others)[start[k] .. start[k + 1]].
static uint32_t *group(Arena *arena, Pairs *pairs, bool by_place, uint32_t key_count,
                       uint32_t **others) {
    uint32_t *start = ARENA_NEW(arena, uint32_t, key_count + 2);
    *others = ARENA_NEW(arena, uint32_t, pairs->count);
    const Pair *items = pairs->items;
    for (size_t i = 0; i < pairs->count; i++)
        start[(by_place ? items[i].place : items[i].block) + 2]++;
    for (uint32_t key = 0; key < key_count; key++)
        start[key + 2] += start[key + 1];
    for (size_t i = 0; i < pairs->count; i++) {
        uint32_t key = by_place ? items[i].place : items[i].block;
        (*others)[start[key + 1]++] = by_place ? items[i].block : items[i].place;
    }
    g_free(pairs->items);
    return start;
}

static void survey(const Routine *routine, Pairs *exposed, Pairs *written) {
    uint32_t limit = routine->place_count, places[ACCESS_LIMIT];
    g_autofree uint32_t *seen_in = g_new0(uint32_t, limit + 1);
    for (uint32_t b = 0; b < routine->block_count; b++) {
        const Block *block = routine->blocks[b];
        for (uint32_t i = 0; i < block->count; i++) {
            for (unsigned k = instruction_reads(&block->code[i], limit, places); k-- > 0;)
                if (seen_in[places[k]] != b + 1) {
                    seen_in[places[k]] = b + 1;
                    add_pair(exposed, places[k], b);
                }
            for (unsigned k = instruction_writes(&block->code[i], limit, places); k-- > 0;)
                if (seen_in[places[k]] != b + 1) {
                    seen_in[places[k]] = b + 1;
                    add_pair(written, places[k], b);
                }
        }
    }
}

// Walks back from each place's reads to its writes, which costs only as much as is live.
// Without `live_out` it only counts, and gives false once that passes the limit.
static bool walk(const Routine *routine, Arena *arena, Pairs *live_out) {
    Pairs exposed = {0}, written = {0};
    size_t total = 0;
    survey(routine, &exposed, &written);
    uint32_t *reads, *read_start = group(arena, &exposed, true, routine->place_count, &reads);
    uint32_t *writes, *write_start = group(arena, &written, true, routine->place_count, &writes);

    uint32_t *settled = ARENA_NEW(arena, uint32_t, routine->block_count);
    uint32_t *leaves = ARENA_NEW(arena, uint32_t, routine->block_count);
    uint32_t *pending = ARENA_NEW(arena, uint32_t, routine->block_count);
    for (uint32_t place = 0; place < routine->place_count; place++) {
        uint32_t stamp = place + 1, count = 0;
        for (uint32_t i = write_start[place]; i < write_start[place + 1]; i++)
            settled[writes[i]] = stamp;
        for (uint32_t i = read_start[place]; i < read_start[place + 1]; i++)
            settled[pending[count++] = reads[i]] = stamp;
        while (count > 0) {
            const Block *block = routine->blocks[pending[--count]];
            for (uint32_t i = 0; i < block->predecessor_count; i++) {
                uint32_t before = block->predecessors[i]->id;
                if (leaves[before] != stamp && live_out)
                    add_pair(live_out, place, before);
                else if (leaves[before] != stamp && ++total > LIMIT_LIVE_PAIRS)
                    return false;
                if (settled[before] != stamp)
                    pending[count++] = before;
                leaves[before] = settled[before] = stamp;
            }
        }
    }
    return true;
}

bool liveness_is_affordable(const Routine *routine) {
    if ((uint64_t)routine->place_count * routine->block_count <= LIMIT_LIVE_PAIRS)
        return true;
    Arena *arena = arena_new();
    bool is_affordable = walk(routine, arena, NULL);
    arena_free(arena);
    return is_affordable;
}

Liveness *liveness_new(const Routine *routine) {
    Arena *arena = arena_new();
    Liveness *liveness = ARENA_NEW(arena, Liveness, 1);
    *liveness = (Liveness){.arena = arena, .routine = routine, .place_count = routine->place_count};
    Pairs live_out = {0};
    walk(routine, arena, &live_out);
    liveness->out_start = group(arena, &live_out, false, routine->block_count, &liveness->out);
    return liveness;
}

void liveness_free(Liveness *liveness) {
    if (liveness)
        arena_free(liveness->arena);
}

// Ranges are found last to first, so each list grows downward from the end of its storage.
typedef struct {
    Liveness *liveness;
    uint32_t *room; // before each list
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

static void add_block_ranges(RangeBuilder *builder, const Block *block) {
    Liveness *liveness = builder->liveness;
    uint32_t start = liveness->block_point[block->id], places[ACCESS_LIMIT];
    for (uint32_t i = liveness->out_start[block->id]; i < liveness->out_start[block->id + 1]; i++)
        add_range(builder, liveness->out[i], start, liveness->block_point[block->id + 1]);
    for (uint32_t i = block->count; i-- > 0;) {
        uint32_t point = liveness_point(liveness, block, i);
        for (unsigned k = instruction_writes(&block->code[i], liveness->place_count, places);
             k--;) {
            Ranges *ranges = &liveness->ranges[places[k]];
            if (ranges->count && ranges->items[0].start == start)
                ranges->items[0].start = point + 1;
            else
                add_range(builder, places[k], point + 1, point + 2);
        }
        for (unsigned k = instruction_reads(&block->code[i], liveness->place_count, places); k--;)
            add_range(builder, places[k], start, point + 1);
    }
}

Liveness *liveness_with_ranges(const Routine *routine) {
    Liveness *liveness = liveness_new(routine);
    liveness->block_point = ARENA_NEW(liveness->arena, uint32_t, routine->block_count + 1);
    for (uint32_t b = 0; b < routine->block_count; b++)
        liveness->block_point[b + 1] =
            liveness_point(liveness, routine->blocks[b], routine->blocks[b]->count);
    liveness->ranges = ARENA_NEW(liveness->arena, Ranges, liveness->place_count);
    RangeBuilder builder = {liveness, ARENA_NEW(liveness->arena, uint32_t, liveness->place_count)};
    for (uint32_t b = routine->block_count; b-- > 0;)
        add_block_ranges(&builder, routine->blocks[b]);
    return liveness;
}

bool ranges_cover(const Ranges *ranges, uint32_t point) {
    uint32_t index = ranges_find(ranges, point);
    return index < ranges->count && ranges->items[index].start <= point;
}

// A block's live-out places are in order.
bool liveness_leaves(const Liveness *liveness, uint32_t place, const Block *block) {
    const uint32_t *out = liveness->out + liveness->out_start[block->id];
    uint32_t count = liveness->out_start[block->id + 1] - liveness->out_start[block->id];
    uint32_t index = FIRST_INDEX(i, count, out[i] >= place);
    return index < count && out[index] == place;
}

// What lies ahead of a place's present value, while a block is scanned backward.
typedef struct NextUse {
    uint32_t scan; // 0, or an earlier scan, if nothing does; one block may be scanned twice
    uint32_t until;
    uint16_t readers;
} NextUse;

static NextUse *next_use_of(const Liveness *liveness, uint32_t place) {
    if (place == PLACE_ACCUMULATOR)
        return &liveness->next_uses[liveness->place_count];
    return place < liveness->place_count ? &liveness->next_uses[place] : NULL;
}

// Gives whether this is the last read.
static bool note_read(NextUse *next, uint32_t scan, uint32_t index) {
    bool is_last = next->scan != scan;
    if (is_last)
        *next = (NextUse){scan, index, 0};
    next->readers = MIN(next->readers + 1, 2);
    return is_last;
}

static void note_write(NextUse *next, uint32_t scan, uint32_t index, uint32_t *until,
                       uint16_t *readers) {
    bool is_read = next && next->scan == scan;
    *until = is_read ? next->until : next ? index : LIVE_OUT;
    *readers = is_read ? next->readers : 0;
    if (next)
        next->scan = 0;
}

static void scan_instruction(Liveness *liveness, const Block *block, uint32_t index,
                             Lifetime *lifetime) {
    const Instruction *instruction = &block->code[index];
    const Row *row = instruction->row;
    lifetime->dying = lifetime->readers = 0;
    for (unsigned i = 0; i < row->field_count; i++)
        if (row->fields[i].written)
            note_write(next_use_of(liveness, instruction->operands[i]), liveness->scan, index,
                       &lifetime->until[i], &lifetime->readers);
    if (row->effect.control == CONTROL_CALL) {
        uint32_t places[ACCESS_LIMIT];
        for (unsigned k = instruction_writes(instruction, liveness->place_count, places); k--;)
            liveness->next_uses[places[k]].scan = 0;
        // A callee reads the arguments in its frame after the call itself is over.
        uint32_t when = instruction->arguments ? index : index + 1;
        unsigned count = instruction_reads(instruction, liveness->place_count, places);
        for (unsigned k = count - MIN(count, instruction->argument_count); k < count; k++)
            note_read(&liveness->next_uses[places[k]], liveness->scan, when);
    }
    for (unsigned i = 0; i < row->field_count; i++) {
        NextUse *next =
            row->fields[i].read ? next_use_of(liveness, instruction->operands[i]) : NULL;
        if (next && note_read(next, liveness->scan, index))
            lifetime->dying |= 1U << i;
    }
}

Lifetime *liveness_scan(Liveness *liveness, const Block *block) {
    if (!liveness->next_uses)
        liveness->next_uses = ARENA_NEW(liveness->arena, NextUse, liveness->place_count + 1);
    liveness->scan++;
    for (uint32_t i = liveness->out_start[block->id]; i < liveness->out_start[block->id + 1]; i++)
        liveness->next_uses[liveness->out[i]] = (NextUse){liveness->scan, LIVE_OUT, 2};
    Lifetime *lifetimes = g_new(Lifetime, block->count);
    for (uint32_t i = block->count; i-- > 0;)
        scan_instruction(liveness, block, i, &lifetimes[i]);
    return lifetimes;
}
