// Runs neighbouring instructions symbolically, to find the one effect that they have together.
#pragma once

#include "compiler/back/liveness.h"

enum { COMPOSER_STORES = 16 };

typedef struct {
    Effect effect;
    uint32_t depth;      // before the first instruction
    uint32_t stack_base; // the first place that is on the operand stack; PLACE_NONE if none is
    unsigned length, store_count;
    struct {
        uint32_t place, until;
        uint8_t node, writer;
    } stores[COMPOSER_STORES];
} Composer;

void composer_start(Composer *composer, uint32_t depth, uint32_t stack_base);

// Gives false if the instruction cannot join: control has left, or the effect has grown too large.
// Without a lifetime, all that it writes stays live.
bool composer_add(Composer *composer, const Instruction *instruction, const Lifetime *lifetime);

// The effect so far, less the writes that nothing after index `last` reads. NULL if too many
// remain. More instructions can still be added.
const Effect *composer_effect(Composer *composer, uint32_t last);

// The effect of one instruction alone.
const Effect *composer_single(Composer *composer, const Instruction *instruction,
                              uint32_t stack_base);
