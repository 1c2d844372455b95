// The places that are live at the end of each block, as sparse sets of bits.
#pragma once

#include "compiler/back/mentions.h"

// The part of a set for 64 numbers.
typedef struct {
    uint64_t bits; // never 0
    uint32_t index, block;
} LiveWord;

// Most places never leave their block. The others are numbered from 1, and sets hold those numbers.
typedef struct {
    uint32_t *numbers; // by place, and for one more; 0 for those that have none
    uint32_t *places;  // by number
    uint32_t word_count;
    LiveWord *words; // block b's are words[starts[b] .. starts[b + 1]], by index
    uint32_t *starts;
} LiveSets;

// Gives up, and gives false, once the sets have more than `limit` members in all.
bool live_sets_find(LiveSets *sets, const Routine *routine, const Mentions *mentions, Arena *arena,
                    uint64_t limit);

bool live_sets_hold(const LiveSets *sets, uint32_t block, uint32_t place);

static inline uint64_t live_bit(uint32_t number) {
    return (uint64_t)1 << number % 64;
}

static inline uint32_t live_first_place(const LiveSets *sets, uint32_t index, uint64_t bits) {
    return sets->places[index * 64 + (uint32_t)__builtin_ctzll(bits)];
}

#define LIVE_EACH_WORD(word, sets, block)                                                          \
    for (const LiveWord *word = (sets)->words + (sets)->starts[block],                             \
                        *word##_end = (sets)->words + (sets)->starts[(block) + 1];                 \
         word < word##_end; word++)
