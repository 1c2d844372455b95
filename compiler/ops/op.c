#include "compiler/ops/op.h"

#include "compiler/ops/host.h"

#include <glib.h>

// The words in which the table's facts are written. In a recipe, A, B and C are the operands, K(n)
// is a constant, and T(i) is the result of step i.
#define SPELT(word, operator) .short_name = word, .symbol = operator
#define INVERSE(NAME) .inverse = &op_table[OP_##NAME]
#define OPPOSITE(NAME) .opposite = &op_table[OP_##NAME]
#define TWIN(NAME) .twin = &op_table[OP_##NAME]
#define UNSIGNED(NAME) .without_sign = &op_table[OP_##NAME]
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
#define C {RECIPE_OPERAND, 2}
#define K(constant) {RECIPE_CONSTANT, constant}
#define T(step) {RECIPE_RESULT, step}

#define ROW(NAME, name, RESULT, FIRST, SECOND, THIRD, its_traps, its_flags, ...)                   \
    [OP_##NAME] = {.full_name = name,                                                              \
                   .c_name = #NAME,                                                                \
                   .result = TYPE_##RESULT,                                                        \
                   .operands = {TYPE_##FIRST, TYPE_##SECOND, TYPE_##THIRD},                        \
                   .arity = (TYPE_##FIRST != TYPE_NONE) + (TYPE_##SECOND != TYPE_NONE) +           \
                            (TYPE_##THIRD != TYPE_NONE),                                           \
                   .traps = (its_traps),                                                           \
                   .flags = (its_flags) | ((its_traps) != TRAPS_NEVER ? OP_ORDERED : 0) |          \
                            (TYPE_##RESULT == TYPE_NONE ? OP_NO_RESULT : 0) |                      \
                            ((its_flags) & OP_COMPARES ? OP_BOOLEAN : 0),                          \
                   __VA_ARGS__},

const OpInfo op_table[OP_COUNT] = {
#define ARITHMETIC(NAME, name, RESULT, FIRST, SECOND, expression, TRAPS, flags, ...)               \
    ROW(NAME, name, RESULT, FIRST, SECOND, NONE, TRAPS_##TRAPS, OP_ARITHMETIC | flags, __VA_ARGS__)
#define LOAD(NAME, name, RESULT, Stored, ...)                                                      \
    ROW(NAME, name, RESULT, I32, NONE, NONE, TRAPS_OUT_OF_BOUNDS,                                  \
        OP_LOADS | ((Stored)~0 > 0 ? OP_ZERO_EXTENDS : OP_SIGN_EXTENDS), .width = sizeof(Stored),  \
        __VA_ARGS__)
#define STORE(NAME, name, SECOND, Stored, ...)                                                     \
    ROW(NAME, name, NONE, I32, SECOND, NONE, TRAPS_OUT_OF_BOUNDS, OP_STORES,                       \
        .width = sizeof(Stored), __VA_ARGS__)
#define SPECIAL(NAME, name, RESULT, FIRST, SECOND, THIRD, flags, ...)                              \
    ROW(NAME, name, RESULT, FIRST, SECOND, THIRD,                                                  \
        (flags) & OP_ORDERED ? TRAPS_AT_WILL : TRAPS_NEVER, flags, __VA_ARGS__)
#include "compiler/ops/table.h"
};

Value op_evaluate(Op op, Value a, Value b) {
    switch (op) {
#define ARITHMETIC(NAME, ...)                                                                      \
    case OP_##NAME: return NAME(a, b);
#include "compiler/ops/table.h"
    default: g_assert_not_reached();
    }
}
