#include "compiler/ops/op.h"

#include <glib.h>
#include <string.h>

// The words in which the table's facts are written. In a recipe, A and B are the operands, K(n) is
// a constant, and T(i) is the result of step i.
#define SPELT(word, operator) .short_name = word, .symbol = operator
#define INVERSE(NAME) .inverse = &op_table[OP_##NAME]
#define OPPOSITE(NAME) .opposite = &op_table[OP_##NAME]
#define SHORTCUT(...) .shortcut = RECIPE(((const RecipeStep[]){__VA_ARGS__}))
#define FALLBACK(...) .fallback = RECIPE(((const RecipeStep[]){__VA_ARGS__}))
#define RECIPE(steps) {steps, G_N_ELEMENTS(steps)}
#define DO(NAME, ...)                                                                              \
    {                                                                                              \
        OP_##NAME, {                                                                               \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }
#define A {RECIPE_OPERAND, 0}
#define B {RECIPE_OPERAND, 1}
#define K(constant) {RECIPE_CONSTANT, constant}
#define T(step) {RECIPE_RESULT, step}

#define ROW(NAME, name, RESULT, FIRST, SECOND, TRAPS, its_flags, ...)                              \
    [OP_##NAME] = {.full_name = name,                                                              \
                   .c_name = #NAME,                                                                \
                   .result = TYPE_##RESULT,                                                        \
                   .operands = {TYPE_##FIRST, TYPE_##SECOND},                                      \
                   .arity = (TYPE_##FIRST != TYPE_NONE) + (TYPE_##SECOND != TYPE_NONE),            \
                   .traps = TRAPS_##TRAPS,                                                         \
                   .flags = (its_flags) | (TRAPS_##TRAPS != TRAPS_NEVER ? OP_ORDERED : 0) |        \
                            (TYPE_##RESULT == TYPE_NONE ? OP_NO_RESULT : 0) |                      \
                            ((its_flags) & OP_COMPARES ? OP_BOOLEAN : 0),                          \
                   __VA_ARGS__},

const OpInfo op_table[OP_COUNT] = {
#define ARITHMETIC(NAME, name, RESULT, FIRST, SECOND, expression, TRAPS, flags, ...)               \
    ROW(NAME, name, RESULT, FIRST, SECOND, TRAPS, OP_ARITHMETIC | flags, __VA_ARGS__)
#define LOAD(NAME, name, RESULT, Stored, ...)                                                      \
    ROW(NAME, name, RESULT, I32, NONE, OUT_OF_BOUNDS,                                              \
        OP_LOADS | ((Stored)~0 > 0 ? OP_ZERO_EXTENDS : 0), .width = sizeof(Stored), __VA_ARGS__)
#define STORE(NAME, name, SECOND, Stored, ...)                                                     \
    ROW(NAME, name, NONE, I32, SECOND, OUT_OF_BOUNDS, OP_STORES, .width = sizeof(Stored),          \
        __VA_ARGS__)
#define STREAM(NAME, name, RESULT, FIRST, ...)                                                     \
    ROW(NAME, name, RESULT, FIRST, NONE, NEVER, OP_ORDERED, __VA_ARGS__)
#include "compiler/ops/table.h"
};

static bool is_spelt(const char *word, const char *text, size_t length) {
    return word && strncmp(word, text, length) == 0 && !word[length];
}

Op op_find(const char *name, size_t length) {
    Op op = 0;
    while (op < OP_COUNT && !is_spelt(op_table[op].full_name, name, length) &&
           (op_table[op].symbol || !is_spelt(op_table[op].short_name, name, length)))
        op++;
    return op;
}

Value op_evaluate(Op op, Value a, Value b) {
    switch (op) {
#define ARITHMETIC(NAME, ...)                                                                      \
    case OP_##NAME: return NAME(a, b);
#include "compiler/ops/table.h"
    default: g_assert_not_reached();
    }
}
