// Builds any constant from the rows that an ISA has: one that loads it, or several that join
// pieces.
#pragma once

#include "compiler/back/target.h"

enum { LITERAL_STEPS = 40 };

// A few instructions, in order.
typedef struct {
    Instruction items[3 * (LITERAL_STEPS + 1)];
    unsigned count;
} Sequence;

typedef struct {
    uint8_t steps, units; // 0 if it cannot be built
} LiteralSize;

// Sorts out the ISA's rows for building constants in the accumulator, or else in a register or on
// the stack. The target must know its registers.
void literal_prepare(Target *target, bool in_accumulator);
void literal_clear(Target *target);

LiteralSize literal_size(const Target *target, Value value);

// Appends code that leaves `value` in `place`, or pushes it as slot `place`.
void literal_build(const Target *target, Value value, uint32_t place, Sequence *out);

// The same without the pool, which has been closed by the time that a popped field is built.
LiteralSize literal_size_unpooled(const Target *target, Value value);
void literal_build_unpooled(const Target *target, Value value, uint32_t place, Sequence *out);

// The same, but with one length for all values of as many bits as `ceiling`. So a distance can
// change without moving any code.
LiteralSize literal_size_below(const Target *target, Value ceiling);
void literal_build_below(const Target *target, Value value, Value ceiling, uint32_t place,
                         Sequence *out);
