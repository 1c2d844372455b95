// The combiner: instruction selection and fusion, for both families. It composes the effects of
// neighbouring instructions, looks for rows that have those effects, and keeps the cheapest cover
// of each block.
#pragma once

#include "compiler/back/target.h"

// A fused row stands for at most this many of the ISA's own instructions.
enum { COMBINE_FUSED_LENGTH = 4 };

typedef enum {
    COMBINE_VARIABLES, // before allocation; moves and calls stay naive
    COMBINE_SLOTS,     // after it; transfers that fuse with nothing stay naive
    COMBINE_FUSED,     // after relaxation, when distances are known: the fused rows too
} CombineStage;

void combine(Routine *routine, const Target *target, CombineStage stage);
