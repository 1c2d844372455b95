// A stable sort by integer keys, in linear time. It compares nothing through a pointer, so a long
// list does not wait for memory as it does in qsort().
#pragma once

#include <stdint.h>
#include <string.h>

typedef struct {
    uint64_t key;
    union {
        void *pointer;
        uint32_t pair[2];
    };
} Keyed;

// The lowest key comes first.
void sort_keyed(Keyed *items, size_t count);

// A key that puts the greatest number first.
static inline uint32_t sort_key_descending(float number) {
    uint32_t bits;
    number += 0.0F; // so that the two zeros rank alike
    memcpy(&bits, &number, sizeof bits);
    return bits >> 31 ? bits : INT32_MAX - bits;
}
