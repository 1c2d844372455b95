// The table's arithmetic on C's own types, such as typed_I32_ADD(a, b), for every prelude. Given
// Values, clang would do much of a word's arithmetic in 64 bits, and mask the results.
#pragma once

#include "compiler/ops/arithmetic.h"

#define TYPED(TYPE) __typeof__(VALUE_AS_##TYPE((Value)0))

#define ARITHMETIC(NAME, name, RESULT, FIRST, SECOND, expression, ...)                             \
    VALUE_INLINE TYPED(RESULT) typed_##NAME(TYPED(FIRST) a, VALUE_UNUSED TYPED(SECOND) b) {        \
        return expression;                                                                         \
    }
#include "compiler/ops/table.h"

#define QUIETEN(TYPE, variable, bit)                                                               \
    if (__builtin_isnan(variable))                                                                 \
    variable = VALUE_AS_##TYPE(VALUE_FROM_##TYPE(variable) | (bit))
