// What each operation means, said a second time and in other terms, so that the table is not only
// checked against itself. The oracle goes by WebAssembly's names.
#pragma once

#include "compiler/ops/op.h"

enum { ORACLE_MEMORY = 1 << 16, ORACLE_EDGES = 13 };

// The values at which operations tend to go wrong.
extern const Value oracle_edges[ORACLE_EDGES];

typedef struct {
    uint8_t memory[ORACLE_MEMORY];
    Trap trap; // the first that was met
} Oracle;

// Arithmetic, a load or a store. It fails the test if the operation is unknown to it.
Value oracle_apply(Oracle *oracle, Op op, Value a, Value b);
