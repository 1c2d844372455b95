// A register machine's calling convention. The callee's frame starts just above the last slot
// that must outlive the call; its parameters are its first slots, and its result is its slot 0.
#pragma once

#include "compiler/back/colour.h"

typedef struct {
    const Instruction *instruction;
    uint32_t point;
    uint32_t base; // the lowest slot at which the callee's frame can start
    uint64_t kept; // a bit for each of the first slots that outlives it
} CallSite;

// The routine's calls, in order.
GArray *calls_find(const Liveness *liveness);

bool calls_crossed_by(const GArray *sites, const Ranges *ranges);

// Sets each call's base from the colours given so far. A variable that has none will be a slot.
void calls_measure(GArray *sites, const Palette *palette);

// Needs all colours, and the calls measured. Renames the variables to their slots, and adds the
// moves of arguments, results and parameters.
void calls_place(Routine *routine, const GArray *sites, const Palette *palette, uint32_t registers);
