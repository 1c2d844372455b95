// Recognises a loop's counters.
#pragma once

#include "compiler/ir/ir.h"

// A phi of the header that starts as `start`, and on each trip becomes `next`: itself plus `step`.
typedef struct {
    IrValue *phi, *start, *next, *step;
    IrBlock *latch;
} Counter;

// `value` may be the phi or its next value. The loop must have one entry and one latch.
bool induction_find_counter(const IrLoop *loop, IrValue *value, Counter *counter);

// How often the body runs if only the latch's test ends the loop, or 0 if that is not known.
uint32_t induction_count_trips(const IrLoop *loop, IrBlock **latch);
