// Splits the live ranges that found no register. A spilled variable lives in a slot, and pieces of
// it stand in for it wherever a register is needed. A piece that finds none either is split again,
// more finely.
#pragma once

#include "compiler/back/liveness.h"

// From the coarsest to the finest.
typedef enum {
    GRAIN_WHOLE,
    GRAIN_LOOP,        // an innermost loop
    GRAIN_CLUSTER,     // a few instructions that are close together
    GRAIN_INSTRUCTION, // there is always a register for this
} Grain;

typedef struct {
    uint32_t home; // of a piece: the variable that it stands in for
    Grain grain;   // of a piece; of a spilled variable, that of its next pieces
    bool is_spilled;
} SpillState;

// `states` has one SpillState for each variable, and grows with them.
void spill(Routine *routine, GArray *states, const GArray *failed);
