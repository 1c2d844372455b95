// A pass that rewrites a block appends the new code to a buffer that all blocks share, and then
// copies it out. So a block's own memory never grows by steps, and has no room to spare.
#pragma once

#include "compiler/back/machine.h"

#include <string.h>

// Gives the block the code that `scratch` has, and empties that for the next.
static inline void scratch_move_to(Block *scratch, Block *block) {
    if (block->capacity != scratch->count) {
        g_free(block->code);
        block->code = g_new(Instruction, scratch->count);
    }
    block->count = block->capacity = scratch->count;
    if (scratch->count > 0)
        memcpy(block->code, scratch->code, scratch->count * sizeof *block->code);
    scratch->count = 0;
}
