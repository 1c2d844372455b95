// Dominance frontiers. Listing them all takes quadratic room where loops or early exits nest
// deeply, so each is searched for when it is needed.
#pragma once

#include "compiler/ir/ir.h"

typedef struct IrFrontiers IrFrontiers;

// The function has been analysed.
IrFrontiers *ir_frontiers_new(Arena *arena, const IrFunction *function);

// Visits the joins in the block's frontier, in logarithmic time for each. Within a round, which is
// any nonzero number, no edge leads to a visit twice; so a join that was visited may be left out.
typedef void IrJoinVisitor(void *context, IrBlock *join);
void ir_frontier_visit(IrFrontiers *frontiers, const IrBlock *block, uint32_t round,
                       IrJoinVisitor *visit, void *context);
