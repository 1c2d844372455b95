// The stack machine's counterpart of gather. In `GET a; ...; STORE32`, the code for the value parts
// the fetch of the address from the store. One fused row can still do both, by reading the local
// only when it needs it. So the order in which a row takes its operands costs no fusion.
#pragma once

#include "compiler/back/compose.h"
#include "compiler/back/target.h"

enum { DEFERRED_FETCHES = 3 };

typedef struct {
    unsigned count;                          // of fetches
    uint32_t indices[DEFERRED_FETCHES];      // theirs in the block, in order
    Instruction parts[DEFERRED_FETCHES + 1]; // the fetches, and then what pops them
    Composer composer;                       // has what one row would do for all the parts
} Deferral;

// Finds the fetches of numbered locals that could wait for the instruction at `index`, which pops
// them. Gives false if there are none, or if no other code lies between.
bool deferral_find(const Routine *routine, const Target *target, const Block *block, uint32_t index,
                   Deferral *deferral);
