// Which bytes an access may touch. An index is never checked against its array, so only the range
// of an address can tell two accesses apart.
#pragma once

#include "compiler/ir/ir.h"

// From `start` up to `end`.
typedef struct {
    uint64_t start, end;
} Extent;

Extent memory_extent(const IrValue *access);

static inline bool extents_overlap(Extent a, Extent b) {
    return a.start < b.end && b.start < a.end;
}

bool memory_may_alias(const IrValue *a, const IrValue *b);

// Whether it is an access or arithmetic that is sure not to trap where it stands.
bool memory_cannot_trap(const IrProgram *program, const IrValue *value);

// What each loop may write, by id. The function must be analysed. The caller frees the result.
Extent *memory_loop_writes(const IrFunction *function);
