// What an ISA can do, found by trying to select code for it.
#pragma once

#include "compiler/back/machine.h"
#include "compiler/isa/join.h"

typedef struct Target {
    const Isa *isa;
    const Isa *operations; // the rows that code on variables is selected from
    Isa *stack_rows;       // those of a stack machine; else NULL
    FieldKind place_kind;  // how it names its variables: by register, slot, or depth from the top
    uint32_t top_register; // the highest that code can use
    uint32_t hop;          // units enough to branch over two of the longest jumps
    unsigned fused_units;  // of its longest fused row, or 0
    unsigned most_operations; // in any base row
    bool has[OP_COUNT];       // a row for it that beats rewriting it
    unsigned lacks;           // as OptOptions has it
    bool has_accumulator_moves;
    bool moves_need_accumulator; // some constant, slot or register is reached only through it
    bool builds_in_accumulator;  // that is where constants are put together
    uint32_t coroutine_slots; // how many of the first slots can be marked and swapped; often none

    // What a stack machine can do with its values.
    bool has_separate_locals; // they have numbers, and no stack picture reaches them
    bool has_tee;             // one row stores the top value and keeps it
    bool has_updates;         // some row computes in a local, as the JVM's iinc does
    uint32_t copy_depths;     // how many of the top values can be copied

    // The rows that constants are built from.
    GPtrArray *loaders, *fixers, *adjusters, *shifters;
    GArray *joins;
    struct LiteralMemo *literal_memo; // the only part that compiling changes
} Target;

// Fails if the ISA lacks a part of the core, and then lists all that is missing.
Target *target_new(const Isa *isa, GError **error);

// Has code shaped for the mined rows that the ISA is about to get, as if it had them.
void target_expect_mining(Target *target);

void target_free(Target *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Target, target_free)

static inline bool target_is_stack(const Target *target) {
    return target->isa->family == FAMILY_STACK;
}

static inline bool target_has(const Target *target, Op op) {
    return target->has[op];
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

// Whether a row's distance, if it has one, is enough to branch over a jump that goes the whole way.
static inline bool target_reaches_hop(const Target *target, const Row *row) {
    return row->effect.target == EFFECT_NO_FIELD ||
           field_holds(&row->fields[row->effect.target], target->hop);
}

// The steps that it takes to get at a variable that is no operand of the row that wants it.
static inline unsigned target_fetch_steps(const Target *target) {
    return target_is_stack(target);
}

// Where moves need the accumulator, this register is kept free to save it in.
static inline uint32_t target_spare_register(const Target *target) {
    return MIN(target->top_register, UINT8_MAX);
}

// Coroutines leave half of the registers for everything else.
static inline uint32_t target_pinnable_slots(const Target *target) {
    return MIN(target->coroutine_slots, target->top_register / 2);
}
