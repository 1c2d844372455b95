// The combiner: instruction selection and fusion, for both families. It composes the effects of
// neighbouring instructions, looks for rows that have those effects, and keeps the cheapest cover
// of each block.
#pragma once

#include "compiler/back/compose.h"
#include "compiler/back/target.h"

// A fused row stands for at most this many of the ISA's own instructions.
enum { COMBINE_FUSED_LENGTH = 4 };

// The cost of a few naive instructions on variables in a loop, each of which only feeds a later
// one.
enum { COMBINE_PRICED_LENGTH = 4 };
unsigned combine_price(const Target *target, Instruction *code, unsigned count);

// Looks for one row, fused or not, that does what the composer has of these relaxed `parts`, and is
// no longer. `last` is as for composer_effect.
bool combine_fused(const Target *target, Composer *composer, const Instruction *parts,
                   unsigned count, uint32_t last, Instruction *fused);
