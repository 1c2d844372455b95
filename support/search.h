// Binary search in anything that can be indexed.
#pragma once

#include <stdint.h>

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
