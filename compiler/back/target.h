// What an ISA can do, found by trying to select code for it.
#pragma once

#include "compiler/back/machine.h"
#include "compiler/isa/join.h"

typedef struct {
    const Isa *isa;
    FieldKind place_kind;  // how it names its variables: by register, slot, or depth from the top
    uint32_t top_register; // the highest that code can use
    uint32_t hop;          // units enough to branch over two of the longest jumps
    unsigned narrow_bits;  // a wider immediate stands in the way of fusion
    unsigned most_operations; // in any base row
    bool has[OP_COUNT][2]; // on a stack machine, [1] is the form that pops its first operand first
    bool has_accumulator_moves;
    uint32_t coroutine_slots; // how many of the first slots can be marked and swapped; often none

    // The rows that constants are built from.
    GPtrArray *loaders, *fixers;
    GArray *joins;
    GHashTable *literal_plans;
} Target;

// Fails if the ISA lacks a part of the core, and then lists all that is missing.
Target *target_new(const Isa *isa, GError **error);

// Has code shaped for mined rows, which the ISA has or is about to get.
void target_expect_mining(Target *target);

void target_free(Target *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Target, target_free)

static inline bool target_is_stack(const Target *target) {
    return target->isa->family == FAMILY_STACK;
}

static inline bool target_has(const Target *target, Op op) {
    return target->has[op][0] || target->has[op][1];
}

// For a composer of this function's code, once its slots are allocated.
static inline uint32_t target_stack_base(const Target *target, const Routine *routine) {
    return target_is_stack(target) ? routine->place_count : PLACE_NONE;
}

// Whether a field can name whichever register the allocator picks.
static inline bool target_reaches_registers(const Target *target, const Field *field) {
    return (field->kind == FIELD_REGISTER || field->kind == FIELD_SLOT) && field_holds(field, 0) &&
           field_holds(field, target->top_register);
}
