// Walks back from reads to writes for 64 places at a time, which costs only as much as is live.
#include "compiler/back/live_sets.h"

#include "support/search.h"

// A place whose write is more blocks than this before a read goes far.
enum { NEAR_BLOCKS = 32 };

typedef enum { REACH_NONE, REACH_NEAR, REACH_FAR } Reach;

// A block writes a numbered place, or reads it first. Those of one word form a list.
typedef struct {
    uint32_t block, next; // 0 ends the list
    uint8_t bit;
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

// Sets each place's Reach, which is none unless some block reads it before it writes it.
static void find_reaches(const Routine *routine, const Mentions *mentions, uint32_t *reaches) {
    g_autofree uint32_t *written_in = g_new0(uint32_t, routine->place_count); // a block's id + 1
    for (uint32_t block = 0; block < routine->block_count; block++) {
        EACH_MENTION (mention, mentions, block) {
            uint32_t *written = &written_in[mention->place];
            *written = mention_writes(mention) ? block + 1 : *written;
            uint32_t distance = block + 1 - *written;
            reaches[mention->place] =
                MAX(reaches[mention->place], (uint32_t)(distance > 0) + (distance > NEAR_BLOCKS));
        }
    }
}

// One place that goes far takes its word through many blocks, so such places share their words.
static void number_places(LiveSets *sets, const Routine *routine, const Mentions *mentions,
                          Arena *arena) {
    uint32_t *numbers = sets->numbers = ARENA_NEW(arena, uint32_t, routine->place_count + 1);
    uint32_t counts[REACH_FAR + 1] = {0};
    find_reaches(routine, mentions, numbers);
    for (uint32_t place = 0; place < routine->place_count; place++)
        counts[numbers[place]]++;
    uint32_t next[] = {[REACH_FAR] = 1, [REACH_NEAR] = 1 + counts[REACH_FAR]};
    uint32_t end = next[REACH_NEAR] + counts[REACH_NEAR];
    sets->word_count = end / 64 + 1;
    sets->places = ARENA_NEW(arena, uint32_t, end);
    for (uint32_t place = 0; place < routine->place_count; place++) {
        if (numbers[place] != REACH_NONE) {
            numbers[place] = next[numbers[place]]++;
            sets->places[numbers[place]] = place;
        }
    }
}

// Sets the first of each word. Only a block's first mention of a place matters.
static Seed *list_seeds(const LiveSets *sets, const Mentions *mentions, uint32_t block_count,
                        uint32_t *firsts) {
    Seed *seeds = g_new(Seed, mentions->starts[block_count] + 1);
    g_autofree uint32_t *seen_in = g_new0(uint32_t, (size_t)sets->word_count * 64);
    for (uint32_t block = 0, count = 0; block < block_count; block++) {
        EACH_MENTION (mention, mentions, block) {
            uint32_t number = sets->numbers[mention->place];
            if (!number || seen_in[number] == block + 1)
                continue;
            seen_in[number] = block + 1;
            seeds[++count] =
                (Seed){block, firsts[number / 64], number % 64, !mention_writes(mention)};
            firsts[number / 64] = count;
        }
    }
    return seeds;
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

static void walk_word(Walk *walk, uint32_t index, const Seed *seeds, uint32_t first) {
    uint32_t earlier = walk->found_count;
    for (const Seed *seed = seeds + first; seed != seeds; seed = seeds + seed->next) {
        if (seed->reads)
            enter(walk, seed->block, live_bit(seed->bit));
        else
            walk->flows[seed->block].written |= live_bit(seed->bit);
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
    number_places(sets, routine, mentions, arena);
    uint32_t *firsts = ARENA_NEW(arena, uint32_t, sets->word_count);
    g_autofree Seed *seeds = list_seeds(sets, mentions, blocks, firsts);

    Walk walk = {.routine = routine,
                 .flows = ARENA_NEW(arena, Flow, blocks),
                 .waiting = ARENA_NEW(arena, uint64_t, blocks / 64 + 1),
                 .found = g_new(LiveWord, blocks),
                 .found_room = blocks};
    list_sources(&walk, arena);
    uint64_t members = 0;
    for (uint32_t index = 0, counted = 0; index < sets->word_count && members <= limit; index++) {
        walk_word(&walk, index, seeds, firsts[index]);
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
