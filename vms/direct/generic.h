// The forms that have a handler to themselves. Analysis makes no other, once a form is loosened.
#pragma once

#include "vms/direct/micro.h"

// A handler for every operation in every home would make a VM much slower to build. So the less
// that programs use an operation, the fewer homes it gets.
typedef enum {
    RANK_RARE,   // it gives its result only as the last one, and cannot read the spare
    RANK_COMMON, // it has every home but the spare
    RANK_CORE,   // it has every home
} Rank;

Rank generic_rank(Form form);

// Which of the homes for constants this operand takes.
Where generic_constant_home(Form form, unsigned operand, Value constant);

// The operations that a machine's micros may have, whether or not its offsets wrap.
typedef struct {
    bool has[OP_COUNT];
} Repertoire;

Repertoire generic_repertoire(const Isa *isa);

// Gives an array of Form, with WHERE_VARIABLE for the slot that a form writes.
GArray *generic_forms(const Repertoire *repertoire);
