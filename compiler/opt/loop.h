// What the passes on loops share: a place for what is done once before a loop, and its counters.
#pragma once

#include "compiler/ir/ir.h"

// Makes a preheader for each loop that can have one, analyses the function and estimates its
// frequencies. It says whether it made any; the blocks pass removes those that stay empty.
bool loop_add_preheaders(IrFunction *function);

// The one block that leads into the loop, if it does so by a jump, else NULL.
IrBlock *loop_preheader(const IrLoop *loop);

// The loop's next block after this one that is in no inner loop, or NULL. The first is its header.
IrBlock *loop_next_own_block(const IrFunction *function, const IrLoop *loop, const IrBlock *block);

// Whether the value is computed outside the loop.
bool loop_is_invariant(const IrLoop *loop, const IrValue *value);

// A phi of the header that starts as `start`, and on each trip becomes `next`: itself plus `step`.
typedef struct {
    IrValue *phi, *start, *next, *step;
    IrBlock *latch;
} Counter;

// `value` may be the phi or its next value. The loop must have one entry and one latch.
bool loop_find_counter(const IrLoop *loop, IrValue *value, Counter *counter);

// What is known of a phi of the header because it counts, or IR_ANY.
IrRange loop_counter_range(const IrLoop *loop, IrValue *phi);

// How often the body runs if only the latch's test ends the loop, or 0 if that is not known.
uint32_t loop_count_trips(const IrLoop *loop, IrBlock **latch);
