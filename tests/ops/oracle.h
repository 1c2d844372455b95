// What each operation means, said a second time and in other terms, so that the table is not only
// checked against itself. The oracle goes by WebAssembly's names.
#pragma once

#include "compiler/ops/op.h"

enum { ORACLE_MEMORY = 1 << 16 };

typedef struct {
    const Value *items;
    int count;
} Edges;

// The values of a type at which operations tend to go wrong. TYPE_NONE has just one.
Edges oracle_edges(ValueType type);

typedef struct {
    uint8_t memory[ORACLE_MEMORY];
    Trap trap; // the first that was met
} Oracle;

// Arithmetic, a load or a store, whose address may be above 2^32. It fails the test if the
// operation is unknown to it.
Value oracle_apply(Oracle *oracle, const char *name, Value a, Value b);

// Whether the result of an operation is the wanted one. Where that is a NaN, most leave open which.
bool oracle_accepts(const char *name, Value wanted, Value found);
