// Seeded descriptions that use the format's features in random mixtures.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define DESCRIPTION_FEATURES(X)                                                                    \
    X(FUNCTION_POOL)                                                                               \
    X(PROGRAM_POOL)                                                                                \
    X(POOLED_CALL)                                                                                 \
    X(SCALING_PREFIX)                                                                              \
    X(EXTENDING_PREFIX)                                                                            \
    X(LEB128)                                                                                      \
    X(ZERO)                                                                                        \
    X(ACCUMULATOR)                                                                                 \
    X(NEIGHBOUR)                                                                                   \
    X(EITHER)                                                                                      \
    X(SKIP)                                                                                        \
    X(CONDITIONAL_MOVE)                                                                            \
    X(PADDING)                                                                                     \
    X(SUB_OPCODE)                                                                                  \
    X(SPLIT_FIELD)                                                                                 \
    X(ONLY_TESTS)                                                                                  \
    X(ONE_WAY)                                                                                     \
    X(ONLY_OFFSETS)                                                                                \
    X(NO_BARE_RETURN)                                                                              \
    X(NO_EXCHANGE)                                                                                 \
    X(FEW_SLOTS)                                                                                   \
    X(SHORT_JUMPS)                                                                                 \
    X(MINED)

typedef enum {
#define FEATURE_ENUMERATOR(NAME) FEATURE_##NAME,
    DESCRIPTION_FEATURES(FEATURE_ENUMERATOR) FEATURE_COUNT
} Feature;

typedef struct {
    char *text;
    uint32_t features; // a bit for each that it uses
    // What it was written to have. Without a limit, these are UINT32_MAX.
    uint32_t slots, jump, call, pool_entries;
    const char *lack; // what the core misses, in the words of the refusal; or NULL
} RandomDescription;

RandomDescription random_description(uint32_t seed);
