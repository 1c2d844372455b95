// Walks back from reads to writes for 64 places at a time, which costs only as much as is live.
#include "compiler/back/live_sets.h"

#include "support/search.h"

// A place goes far if a read is more blocks than this after the mention before it.
enum { NEAR_BLOCKS = 32 };

typedef enum { REACH_NONE, REACH_NEAR, REACH_FAR = REACH_NEAR | 2 } Reach;

// The first thing that a block does with a place. Those of one word form a list.
typedef struct {
    uint32_t place, block;
    uint32_t next; // 0 ends the list
    bool reads;
} Seed;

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

// Fills the seeds from index 1, and gives their end. Also sets each place's Reach, which is none
// unless some block reads it first. No processor could guess a branch here, so there is none.
static uint32_t find_seeds(const Routine *routine, const Mentions *mentions, Seed *seeds,
                           uint32_t *reaches) {
    g_autofree uint32_t *seen_in = g_new0(uint32_t, routine->place_count); // a block's id + 1
    uint32_t end = 1;
    for (uint32_t i = 0, count = mentions->starts[routine->block_count]; i < count; i++) {
        Mention mention = mentions->items[i];
        uint32_t distance = mention.block + 1 - seen_in[mention.place];
        bool reads = !mention_writes(&mention);
        seen_in[mention.place] = mention.block + 1;
        reaches[mention.place] |= reads * ((distance > 0) | (distance > NEAR_BLOCKS) << 1);
        seeds[end] = (Seed){mention.place, mention.block, 0, reads};
        end += distance > 0;
    }
    return end;
}

// One place that goes far takes its word through many blocks, so such places share their words.
static void number_places(LiveSets *sets, uint32_t place_count, Arena *arena) {
    uint32_t *numbers = sets->numbers, far = 0, near = 0;
    for (uint32_t place = 0; place < place_count; place++) {
        far += numbers[place] == REACH_FAR;
        near += numbers[place] == REACH_NEAR;
    }
    sets->word_count = (1 + far + near) / 64 + 1;
    sets->places = ARENA_NEW(arena, uint32_t, 1 + far + near);
    for (uint32_t place = 0, next_far = 1, next_near = 1 + far; place < place_count; place++) {
        bool is_far = numbers[place] == REACH_FAR, is_near = numbers[place] == REACH_NEAR;
        numbers[place] = is_far * next_far + is_near * next_near;
        sets->places[numbers[place]] = place;
        next_far += is_far;
        next_near += is_near;
    }
}

// Gives the first of each word. The places that have no number get a list too, after the last.
static uint32_t *link_seeds(const LiveSets *sets, Seed *seeds, uint32_t end, Arena *arena) {
    uint32_t *firsts = ARENA_NEW(arena, uint32_t, sets->word_count + 1);
    for (uint32_t i = 1; i < end; i++) {
        uint32_t number = sets->numbers[seeds[i].place];
        uint32_t *first = &firsts[number / 64 + !number * sets->word_count];
        seeds[i].next = *first;
        *first = i;
    }
    return firsts;
}

static void list_sources(Walk *walk, Arena *arena) {
    uint32_t *starts = walk->source_starts =
        ARENA_NEW(arena, uint32_t, walk->routine->block_count + 1);
    size_t room = 2 * (size_t)walk->routine->block_count, count = 0;
    walk->sources = g_new(uint32_t, room);
    EACH_BLOCK (block, walk->routine) {
        if (count + block->predecessor_count > room)
            walk->sources =
                g_renew(uint32_t, walk->sources, room = 2 * room + block->predecessor_count);
        for (uint32_t i = 0; i < block->predecessor_count; i++)
            walk->sources[count++] = block->predecessors[i]->id;
        starts[block->id + 1] = (uint32_t)count;
    }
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
        uint64_t bits = walk->flows[id].in;
        for (uint32_t i = walk->source_starts[id], end = walk->source_starts[id + 1]; i < end; i++)
            leave(walk, walk->sources[i], bits);
    }
}

static void walk_word(Walk *walk, const LiveSets *sets, uint32_t index, const Seed *seeds,
                      uint32_t first) {
    uint32_t earlier = walk->found_count;
    for (const Seed *seed = seeds + first; seed != seeds; seed = seeds + seed->next) {
        uint64_t bit = live_bit(sets->numbers[seed->place]);
        if (seed->reads)
            enter(walk, seed->block, bit);
        else
            walk->flows[seed->block].written |= bit;
    }
    spread(walk);
    for (LiveWord *word = walk->found + earlier; word < walk->found + walk->found_count; word++) {
        *word = (LiveWord){walk->flows[word->block].out, index, word->block};
        walk->flows[word->block] = (Flow){0};
    }
    for (const Seed *seed = seeds + first; seed != seeds; seed = seeds + seed->next)
        walk->flows[seed->block] = (Flow){0};
}

// A counting sort. Block b's count is at b + 2; once each word has been put at `starts[b + 1]++`,
// its words are from starts[b] up to starts[b + 1].
static void keep_by_block(LiveSets *sets, const Walk *walk, Arena *arena) {
    sets->starts = ARENA_NEW(arena, uint32_t, walk->routine->block_count + 2);
    sets->words = ARENA_NEW(arena, LiveWord, walk->found_count);
    for (uint32_t i = 0; i < walk->found_count; i++)
        sets->starts[walk->found[i].block + 2]++;
    for (uint32_t block = 0; block < walk->routine->block_count; block++)
        sets->starts[block + 2] += sets->starts[block + 1];
    for (uint32_t i = 0; i < walk->found_count; i++)
        sets->words[sets->starts[walk->found[i].block + 1]++] = walk->found[i];
}

bool live_sets_find(LiveSets *sets, const Routine *routine, const Mentions *mentions, Arena *arena,
                    uint64_t limit) {
    uint32_t blocks = routine->block_count;
    sets->numbers = ARENA_NEW(arena, uint32_t, routine->place_count + 1);
    g_autofree Seed *seeds = g_new(Seed, mentions->starts[blocks] + 1);
    uint32_t end = find_seeds(routine, mentions, seeds, sets->numbers);
    number_places(sets, routine->place_count, arena);
    const uint32_t *firsts = link_seeds(sets, seeds, end, arena);

    Walk walk = {.routine = routine,
                 .flows = ARENA_NEW(arena, Flow, blocks),
                 .waiting = ARENA_NEW(arena, uint64_t, blocks / 64 + 1),
                 .found = g_new(LiveWord, blocks),
                 .found_room = blocks};
    list_sources(&walk, arena);
    uint64_t members = 0;
    for (uint32_t index = 0, counted = 0; index < sets->word_count && members <= limit; index++) {
        walk_word(&walk, sets, index, seeds, firsts[index]);
        while (limit < UINT64_MAX && counted < walk.found_count)
            members += (uint64_t)__builtin_popcountll(walk.found[counted++].bits);
    }
    keep_by_block(sets, &walk, arena);
    g_free(walk.found);
    g_free(walk.sources);
    return members <= limit;
}

bool live_sets_hold(const LiveSets *sets, uint32_t block, uint32_t place) {
    const LiveWord *words = sets->words + sets->starts[block];
    uint32_t count = sets->starts[block + 1] - sets->starts[block], number = sets->numbers[place];
    uint32_t at = FIRST_INDEX(i, count, words[i].index >= number / 64);
    return at < count && words[at].index == number / 64 && words[at].bits & live_bit(number);
}
