// Each read and write of a routine's places, in order. They take a small part of the memory that
// the instructions do, so the analyses that need nothing else run over these.
#pragma once

#include "compiler/back/machine.h"

// Points number the code in layout order. Each block opens with a point of its own; then each
// instruction has two, an even one for its reads and the next for its writes.
typedef struct {
    uint32_t place, point, block;
} Mention;

static inline bool mention_writes(const Mention *mention) {
    return mention->point % 2;
}

typedef struct {
    Mention *items;
    uint32_t *starts, *points; // the first of each block, and one more for the end
} Mentions;

// Of the places that are `wanted`, or of all if that is NULL. The caller frees the items.
Mentions mentions_find(const Routine *routine, const bool *wanted, Arena *arena);

#define EACH_MENTION(mention, mentions, block_id)                                                  \
    for (const Mention *mention = (mentions)->items + (mentions)->starts[block_id],                \
                       *mention##_end = (mentions)->items + (mentions)->starts[(block_id) + 1];    \
         mention < mention##_end; mention++)
