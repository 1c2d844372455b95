// Simplifies switches, and writes them out as searches.
#pragma once

#include "compiler/opt/algebra.h"

// The numbers from `first` up to the next run's lead to `target`, and the next run's do not.
typedef struct {
    Value first;
    IrBlock *target; // it has no phis
} Run;

// Ends the block with branches that bisect the runs.
void switch_end_with_search(IrFunction *function, IrBlock *block, IrValue *index, const Run *runs,
                            uint32_t count, uint32_t position);

// Puts such a search in the place of the block's switch.
void switch_write_out(IrFunction *function, IrBlock *block);

// Drops the cases that the index cannot reach, and makes a branch of a switch that one comparison
// decides. It adds no block, and says whether it changed anything.
bool switch_simplify(Algebra *algebra, IrBlock *block);
