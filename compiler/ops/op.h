// What is known of each operation of table.h. The AST, the IR and the effects of instructions all
// share these operations, and assume nothing of one that is not said here.
#pragma once

#include "compiler/ops/arithmetic.h"

#include <stdbool.h>
#include <stddef.h>

enum { OP_OPERANDS = 3 }; // the most that any has

typedef enum {
#define OPERATION(NAME, ...) OP_##NAME,
#include "compiler/ops/table.h"
    OP_COUNT // also stands for no operation
} Op;

enum {
    // These follow from the kind of row and from its columns.
    OP_ARITHMETIC = 1 << 0, // its result and its trap depend on nothing but its operands
    OP_LOADS = 1 << 1,
    OP_STORES = 1 << 2,
    OP_ORDERED = 1 << 3, // it can trap or be observed, so it keeps its place and is never dead
    OP_NO_RESULT = 1 << 4,
    OP_ZERO_EXTENDS = 1 << 5,  // a load whose result has no bit set above its width
    OP_SIGN_EXTENDS = 1 << 14, // its result is as many low bytes as its width, and then their sign

    // What a special operation touches.
    OP_READS_GLOBALS = 1 << 15,
    OP_WRITES_GLOBALS = 1 << 16,
    OP_CLOBBERS = 1 << 17, // it may read and write any of memory
    OP_GROWS = 1 << 18,    // it may change the size of memory

    // These are the algebraic facts that a row may state.
    OP_COMMUTES = 1 << 6,
    OP_BOOLEAN = 1 << 7,  // it gives 0 or 1
    OP_COMPARES = 1 << 8, // it is Boolean and has an opposite, so a branch can test it either way
    OP_SHIFTS = 1 << 9,   // b is a count that is taken modulo a's bits, and 0 gives a
    OP_SAME_GIVES_0 = 1 << 10, // x op x
    OP_SAME_GIVES_1 = 1 << 11,
    OP_IDEMPOTENT = 1 << 12,     // x op x is x
    OP_UNSIGNED_ORDER = 1 << 13, // it only asks whether a is below, at or above b, without signs
    OP_SIGNED_ORDER = 1 << 19,   // the same, with signs
    OP_COUNTS_BITS = 1 << 20,    // it gives at most the number of bits in its type
};

// A recipe computes an operation from others, in straight-line code whose last step gives the
// result. A step takes the operation's own operands, constants, and the results of earlier steps.
enum { RECIPE_STEPS = 8 };

typedef struct {
    enum { RECIPE_OPERAND, RECIPE_CONSTANT, RECIPE_RESULT } kind;
    Value value; // the operand's index, the constant, or the step's index
} RecipeInput;

typedef struct {
    Op op;
    RecipeInput inputs[2];
} RecipeStep;

typedef struct {
    const RecipeStep *steps;
    unsigned count; // 0 if there is no recipe
} Recipe;

typedef struct OpInfo {
    const char *full_name;  // "i32.div_u"
    const char *c_name;     // "I32_DIV_U"
    const char *short_name; // "div", or NULL. Without a symbol, programs can call it by this
    const char *symbol;     // VMC's operator, or NULL
    ValueType result, operands[OP_OPERANDS];
    unsigned arity;
    unsigned width; // the bytes that it loads, stores, writes out or extends
    TrapCondition traps;
    unsigned flags;
    const struct OpInfo *inverse;      // `(x op y) inverse y` is x
    const struct OpInfo *opposite;     // `y opposite x` holds exactly where `x op y` does not
    const struct OpInfo *twin;         // the same on integers of the other width
    const struct OpInfo *without_sign; // it does the same where no operand is negative
    // How an ISA does without it: by the shortcut if it has all the operations of that, or else by
    // the fallback. One that has neither needs a row of its own, or else one for its opposite.
    Recipe shortcut, fallback;
} OpInfo;

extern const OpInfo op_table[OP_COUNT];

// Whether it has any of the flags.
static inline bool op_is(Op op, unsigned flags) {
    return (op_table[op].flags & flags) != 0;
}

static inline unsigned op_width(Op op) {
    return op_table[op].width;
}

// The bits of a value that lie within that width.
static inline Value op_mask(Op op) {
    return op_width(op) < sizeof(Value) ? ((Value)1 << 8 * op_width(op)) - 1 : ~(Value)0;
}

// Only for one that is OP_COMPARES.
static inline Op op_opposite(Op op) {
    return (Op)(op_table[op].opposite - op_table);
}

// The operation or its twin, whichever works on `type`. One that has no twin stays as it is.
static inline Op op_for(Op op, ValueType type) {
    const OpInfo *twin = op_table[op].twin;
    return twin && twin->operands[0] == type ? (Op)(twin - op_table) : op;
}

// The type of its first operand.
static inline ValueType op_type(Op op) {
    return op_table[op].operands[0];
}

// As listings and messages spell it.
static inline const char *op_name(Op op) {
    return op_table[op].short_name ?: op_table[op].full_name;
}

// These two are for arithmetic. A unary operation ignores b, and only what does not trap has a
// value.
static inline Trap op_trap(Op op, Value a, Value b) {
    return arithmetic_trap(op_table[op].traps, op_table[op].result, op_table[op].operands[0], a, b);
}
Value op_evaluate(Op op, Value a, Value b);
