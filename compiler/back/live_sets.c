// Walks back from reads to writes for 64 places at a time, which costs only as much as is live.
#include "compiler/back/live_sets.h"

#include "support/search.h"

// The first thing that a block does with a place.
typedef struct {
    uint32_t place, block;
    bool reads;
} Mention;

// The state of one block, for the 64 places in hand.
typedef struct {
    uint64_t in, out, written;
} Flow;

typedef struct {
    const Routine *routine;
    Flow *flows;
    uint32_t *sources, *source_starts; // the blocks' predecessors, closer together than theirs lie
    uint64_t *waiting; // a bit for each block whose `in` has yet to reach its predecessors
    uint32_t waiting_count, top; // no word of `waiting` above `top` has a bit
    LiveWord *found;
    uint32_t found_count, found_room;
} Walk;

// Also marks in `numbers` the places that some block reads before it writes them.
static Mention *survey(const Routine *routine, uint32_t *numbers, uint32_t *count) {
    uint32_t limit = routine->place_count, places[2 * ACCESS_LIMIT], room = 0;
    g_autofree uint32_t *seen_in = g_new0(uint32_t, limit);
    Mention *mentions = NULL;
    *count = 0;
    EACH_BLOCK (block, routine) {
        EACH_INSTRUCTION (instruction, block) {
            unsigned reads = instruction_reads(instruction, limit, places);
            unsigned all = reads + instruction_writes(instruction, limit, places + reads);
            if (*count + all > room)
                mentions = g_renew(Mention, mentions, room = 2 * room + all + limit);
            for (unsigned k = 0; k < all; k++) {
                if (seen_in[places[k]] == block->id + 1)
                    continue;
                seen_in[places[k]] = block->id + 1;
                numbers[places[k]] |= k < reads;
                mentions[(*count)++] = (Mention){places[k], block->id, k < reads};
            }
        }
    }
    return mentions;
}

static void number_places(LiveSets *sets, uint32_t place_count, Arena *arena) {
    uint32_t count = 1;
    for (uint32_t place = 0; place < place_count; place++)
        sets->numbers[place] = sets->numbers[place] ? count++ : 0;
    sets->word_count = count / 64 + 1;
    sets->places = ARENA_NEW(arena, uint32_t, count);
    for (uint32_t place = 0; place < place_count; place++)
        sets->places[sets->numbers[place]] = place;
}

// For a counting sort. The count of key k is at k + 2; once each item has been put at
// `starts[key + 1]++`, key k's are from starts[k] up to starts[k + 1].
static void sum_counts(uint32_t *starts, uint32_t key_count) {
    for (uint32_t key = 0; key < key_count; key++)
        starts[key + 2] += starts[key + 1];
}

// Those of the numbered places, by word.
static Mention *sort_mentions(const LiveSets *sets, const Mention *mentions, uint32_t count,
                              uint32_t *starts) {
    for (uint32_t i = 0; i < count; i++)
        starts[sets->numbers[mentions[i].place] / 64 + 2] += sets->numbers[mentions[i].place] != 0;
    sum_counts(starts, sets->word_count);
    Mention *sorted = g_new(Mention, starts[sets->word_count + 1] + 1);
    for (uint32_t i = 0; i < count; i++)
        if (sets->numbers[mentions[i].place])
            sorted[starts[sets->numbers[mentions[i].place] / 64 + 1]++] = mentions[i];
    return sorted;
}

static void list_sources(Walk *walk, Arena *arena) {
    uint32_t *starts = walk->source_starts =
        ARENA_NEW(arena, uint32_t, walk->routine->block_count + 1);
    EACH_BLOCK (block, walk->routine)
        starts[block->id + 1] = starts[block->id] + block->predecessor_count;
    walk->sources = ARENA_NEW(arena, uint32_t, starts[walk->routine->block_count]);
    EACH_BLOCK (block, walk->routine)
        for (uint32_t i = 0; i < block->predecessor_count; i++)
            walk->sources[starts[block->id] + i] = block->predecessors[i]->id;
}

static inline void enter(Walk *walk, uint32_t block, uint64_t bits) {
    if (!(bits & ~walk->flows[block].in))
        return;
    walk->flows[block].in |= bits;
    walk->waiting_count += !(walk->waiting[block / 64] & live_bit(block));
    walk->waiting[block / 64] |= live_bit(block);
    walk->top = MAX(walk->top, block / 64);
}

static void leave(Walk *walk, uint32_t block, uint64_t bits) {
    Flow *flow = &walk->flows[block];
    if (!flow->out) {
        if (walk->found_count == walk->found_room)
            walk->found = g_renew(LiveWord, walk->found, walk->found_room *= 2);
        walk->found[walk->found_count++].block = block;
    }
    flow->out |= bits;
    enter(walk, block, bits & ~flow->written);
}

// The last block goes first, so that places travel together.
static void spread(Walk *walk) {
    for (; walk->waiting_count > 0; walk->waiting_count--) {
        while (!walk->waiting[walk->top])
            walk->top--;
        uint32_t id = walk->top * 64 + 63 - (uint32_t)__builtin_clzll(walk->waiting[walk->top]);
        walk->waiting[walk->top] &= ~live_bit(id);
        for (uint32_t i = walk->source_starts[id]; i < walk->source_starts[id + 1]; i++)
            leave(walk, walk->sources[i], walk->flows[id].in);
    }
}

static void walk_word(Walk *walk, const LiveSets *sets, uint32_t index, const Mention *first,
                      const Mention *end) {
    uint32_t earlier = walk->found_count;
    for (const Mention *mention = first; mention < end; mention++) {
        uint64_t bit = live_bit(sets->numbers[mention->place]);
        if (mention->reads)
            enter(walk, mention->block, bit);
        else
            walk->flows[mention->block].written |= bit;
    }
    spread(walk);
    for (LiveWord *word = walk->found + earlier; word < walk->found + walk->found_count; word++) {
        *word = (LiveWord){walk->flows[word->block].out, index, word->block};
        walk->flows[word->block] = (Flow){0};
    }
    for (const Mention *mention = first; mention < end; mention++)
        walk->flows[mention->block] = (Flow){0};
}

static void keep_by_block(LiveSets *sets, const Walk *walk, Arena *arena) {
    sets->starts = ARENA_NEW(arena, uint32_t, walk->routine->block_count + 2);
    sets->words = ARENA_NEW(arena, LiveWord, walk->found_count);
    for (uint32_t i = 0; i < walk->found_count; i++)
        sets->starts[walk->found[i].block + 2]++;
    sum_counts(sets->starts, walk->routine->block_count);
    for (uint32_t i = 0; i < walk->found_count; i++)
        sets->words[sets->starts[walk->found[i].block + 1]++] = walk->found[i];
}

bool live_sets_find(LiveSets *sets, const Routine *routine, Arena *arena, uint64_t limit) {
    uint32_t count, blocks = routine->block_count;
    sets->numbers = ARENA_NEW(arena, uint32_t, routine->place_count + 1);
    g_autofree Mention *mentions = survey(routine, sets->numbers, &count);
    number_places(sets, routine->place_count, arena);
    uint32_t *starts = ARENA_NEW(arena, uint32_t, sets->word_count + 2);
    g_autofree Mention *sorted = sort_mentions(sets, mentions, count, starts);

    Walk walk = {.routine = routine,
                 .flows = ARENA_NEW(arena, Flow, blocks),
                 .waiting = ARENA_NEW(arena, uint64_t, blocks / 64 + 1),
                 .found = g_new(LiveWord, blocks),
                 .found_room = blocks};
    list_sources(&walk, arena);
    uint64_t members = 0;
    for (uint32_t index = 0, counted = 0; index < sets->word_count && members <= limit; index++) {
        walk_word(&walk, sets, index, sorted + starts[index], sorted + starts[index + 1]);
        while (limit < UINT64_MAX && counted < walk.found_count)
            members += (uint64_t)__builtin_popcountll(walk.found[counted++].bits);
    }
    keep_by_block(sets, &walk, arena);
    g_free(walk.found);
    return members <= limit;
}

bool live_sets_hold(const LiveSets *sets, uint32_t block, uint32_t place) {
    const LiveWord *words = sets->words + sets->starts[block];
    uint32_t count = sets->starts[block + 1] - sets->starts[block], number = sets->numbers[place];
    uint32_t at = FIRST_INDEX(i, count, words[i].index >= number / 64);
    return at < count && words[at].index == number / 64 && words[at].bits & live_bit(number);
}
