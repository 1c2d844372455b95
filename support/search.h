// Searching in anything that can be indexed.
#pragma once

#include <stdint.h>

// A key's place in a table of 1 << `bits` entries, by Fibonacci hashing.
static inline uint32_t hash_index(uint64_t key, unsigned bits) {
    return (uint32_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits));
}

// The first `index` below `count` at which `condition` holds, or else `count`. It must hold at all
// later ones too.
#define FIRST_INDEX(index, count, condition)                                                       \
    ({                                                                                             \
        uint32_t index##_low = 0, index##_high = (count);                                          \
        while (index##_low < index##_high) {                                                       \
            uint32_t index = index##_low + (index##_high - index##_low) / 2;                       \
            if (condition)                                                                         \
                index##_high = index;                                                              \
            else                                                                                   \
                index##_low = index + 1;                                                           \
        }                                                                                          \
        index##_low;                                                                               \
    })
