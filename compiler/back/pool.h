// Constant pools. Whether a row can name a constant depends on its index, and which constants need
// an index depends on the rows that are chosen. So code is first selected as if every index were 0.
// The pool is then filled with what that code uses, the hottest first. Only if some index does not
// fit is the code selected again, now for that order.
#pragma once

#include "compiler/back/machine.h"

typedef struct {
    FieldKind kind; // that of the fields that name it
    Value value;    // a constant, or a function's id
    uint32_t index;
    float weight;
} PoolEntry;

typedef struct Pool {
    GArray *entries;     // of PoolEntry, by index
    GHashTable *indices; // a set of pointers to them
    uint32_t size;       // in the ISA's entries, of which a wide constant may take two
    bool is_closed;      // else code may still want constants that it lacks
} Pool;

// Fills the draft's pools from its code, and makes them those of its routines' targets. Entries
// that a pool had keep their order, so no index grows. Gives the first routine with a constant
// whose index does not fit its field, or NULL.
const Routine *pools_fill(Draft *draft, bool close);
void pools_free(Draft *draft);

// The target that knows of the function's pool, once that has been filled.
const struct Target *pools_target(const Draft *draft, uint32_t function);

// Whether the field can name this constant, or this function, in the target's pool.
bool pool_reaches(const struct Target *target, const Field *field, Value value);

// Only for what a closed pool has.
uint32_t pool_index(const Pool *pool, FieldKind kind, Value value);

// The pool that stands before the routine's header, or NULL.
const Pool *pool_before(const Draft *draft, const Routine *routine);
