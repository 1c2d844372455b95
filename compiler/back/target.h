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
    uint32_t short_jump;   // the units of the jump that passes one of those
    unsigned fused_units;  // of its longest fused row, or 0
    unsigned most_operations; // in any base row
    bool has[OP_COUNT];       // a row for it that beats rewriting it
    unsigned lacks;           // as OptOptions has it
    bool has_bare_return;     // else every function gives a result
    bool has_neighbours;      // some row has an operand such as a[1]
    bool has_accumulator_moves;
    bool moves_need_accumulator; // some constant, slot or register is reached only through it
    bool builds_in_accumulator;  // that is where constants are put together
    uint32_t coroutine_slots; // how many of the first slots can be marked and swapped; often none

    // A branch can test such a comparison, so it counts as had, but no row gives its value.
    bool is_only_tested[OP_COUNT];
    // By comparison, or OP_COUNT for any other value: whether a branch can be taken if it is not 0,
    // and if it is. The comparisons' are known only if the ISA lacks some test.
    bool can_test[OP_COUNT + 1][2];
    bool lacks_tests;

    // What a stack machine can do with its values.
    bool has_separate_locals; // they have numbers, and no stack picture reaches them
    bool has_exchange;        // of the top two
    bool has_tee;             // one row stores the top value and keeps it
    bool has_updates;         // some row computes in a local, as the JVM's iinc does
    uint32_t copy_depths;     // how many of the top values can be copied

    // The rows that constants are built from.
    GPtrArray *loaders, *fetchers, *fixers, *adjusters, *shifters;
    GArray *joins;
    struct LiteralMemo *literal_memo; // the only part that compiling changes

    uint8_t pool_bits[3];    // of the widest field of each pooled kind, from FIELD_POOL32; or 0
    const struct Pool *pool; // of the function in hand; NULL until it has been filled
} Target;

// How far an ISA reaches. A program that needs more is refused.
typedef struct {
    uint32_t slots;      // in a frame
    uint32_t jump, call; // in units, either way
    uint32_t call_frame; // the slots at which a register machine's callee can start
} TargetLimits;

TargetLimits target_limits(const Target *target);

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

// Whether a branch with this distance can pass over a jump that goes the whole way.
static inline bool target_hops(const Target *target, const Field *distance) {
    return field_holds(distance, field_is_skip(distance) ? target->short_jump : target->hop);
}

static inline bool target_reaches_hop(const Target *target, const Row *row) {
    return row->effect.target == EFFECT_NO_FIELD ||
           target_hops(target, &row->fields[row->effect.target]);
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
