// Chooses the best row for an effect on variables, before registers are allocated. Operands that
// do not suit the row are adapted with moves: a constant into a register, a value into or out of
// the accumulator, a copy where an operand is both read and written.
#pragma once

#include "compiler/back/liveness.h"
#include "compiler/back/target.h"

// The code that the effect stands for.
typedef struct {
    const Instruction *code;
    const Lifetime *lifetimes;
    unsigned length;
    uint32_t fresh; // what the instruction before it wrote, or PLACE_NONE
    bool in_loop;
} Window;

// Gives the cost, moves included, or COST_IMPOSSIBLE.
unsigned adapt_choose(const Target *target, const Effect *effect, const Window *window,
                      Binding *chosen);

// Appends the row and its moves to the block.
void adapt_emit(Routine *routine, Block *block, const Binding *binding, const Window *window);
