// Which bytes an instruction may touch. An index is never checked against its array, so only the
// range of an address can tell two accesses apart. The globals count as values that lie beyond all
// addresses, so that one set of rules serves for both.
#pragma once

#include "compiler/ir/edit.h"

#define MEMORY_GLOBALS (UINT64_C(1) << 40)

// From `start` up to `end`.
typedef struct {
    uint64_t start, end;
} Extent;

static inline Extent memory_of_globals(uint64_t first, uint64_t count) {
    return (Extent){MEMORY_GLOBALS + first * sizeof(Value),
                    MEMORY_GLOBALS + (first + count) * sizeof(Value)};
}

static inline bool extents_overlap(Extent a, Extent b) {
    return a.start < b.end && b.start < a.end;
}

// A get is a load or a global.get, and a put is a store or a global.set.
static inline bool memory_is_get(const IrValue *value) {
    return ir_has_flags(value, OP_LOADS) || ir_is_op(value, OP_GLOBAL_GET);
}

static inline bool memory_is_put(const IrValue *value) {
    return ir_has_flags(value, OP_STORES) || ir_is_op(value, OP_GLOBAL_SET);
}

// These take gets and puts.
Extent memory_extent(const IrValue *access);
bool memory_may_alias(const IrValue *a, const IrValue *b);
bool memory_is_same_place(const IrValue *a, const IrValue *b);

// These take any value.
Extent memory_reads(const IrValue *value);
Extent memory_writes(const IrValue *value);

// Whether it is a get, a put or arithmetic that is sure not to trap where it stands.
bool memory_cannot_trap(const IrProgram *program, const IrValue *value);

// What each loop may write, by id. The function must be analysed. The caller frees the result.
Extent *memory_loop_writes(const IrFunction *function);
