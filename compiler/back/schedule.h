// Orders a block's values as expression trees: each value that is used once comes directly before
// its user, where no trap or side effect forbids it. Stack code then keeps such values on the
// stack, and the combiner finds them side by side.
#pragma once

#include "compiler/back/absorb.h"

typedef struct Scheduler Scheduler;

// It leaves out the values that all their users absorb. `absorbed` must outlive it.
Scheduler *scheduler_new(const IrFunction *function, const Absorbed *absorbed);
void scheduler_free(Scheduler *scheduler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scheduler, scheduler_free)

uint32_t scheduler_uses(const Scheduler *scheduler, const IrValue *value);

// All but the block's parameters and phis, last to first. Valid until the next call.
const GPtrArray *scheduler_order(Scheduler *scheduler, const IrBlock *block);
