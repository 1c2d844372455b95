// Random orders that a seed repeats.
#pragma once

#include <stddef.h>
#include <stdint.h>

// 0, 1, ... count - 1 in an order that depends only on the seeds. The caller frees it.
unsigned *shuffle_order(unsigned count, const uint32_t *seeds, size_t seed_count);

#define SHUFFLE_ORDER(count, ...)                                                                  \
    shuffle_order(count, (const uint32_t[]){__VA_ARGS__},                                          \
                  sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))
