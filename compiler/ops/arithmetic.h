// The table's arithmetic as C functions, such as I32_ADD(a, b). The compiler folds with the very
// lines that all generated C runs.
#pragma once

#include "compiler/ops/value.h"

typedef enum {
    TRAPS_NEVER,
    TRAPS_ON_ZERO_DIVISOR,
    TRAPS_ON_BAD_QUOTIENT,  // a divisor of 0, or the least signed number divided by -1
    TRAPS_OUTSIDE_SIGNED,   // a float whose whole part the result's type cannot hold, or a NaN
    TRAPS_OUTSIDE_UNSIGNED, // likewise
    TRAPS_OUT_OF_BOUNDS,
    TRAPS_AT_WILL, // it is not arithmetic, and its operands do not tell
} TrapCondition;

VALUE_INLINE Trap conversion_trap(double x, unsigned bits, int is_signed) {
    double half = bits == 32 ? 0x1p31 : 0x1p63;
    // Beside 2^63 there is no fraction, and subtracting 1 changes nothing.
    int fits = is_signed ? (x > -half - 1 || x == -half) && x < half : x > -1 && x < 2 * half;
    return fits ? TRAP_NONE : __builtin_isnan(x) ? TRAP_CONVERSION : TRAP_OVERFLOW;
}

// The trap, if any, that arithmetic with this condition meets. Only without one is its C defined.
VALUE_INLINE Trap arithmetic_trap(TrapCondition condition, ValueType result, ValueType operand,
                                  Value a, Value b) {
    Value ones = type_mask(operand);
    if (condition == TRAPS_OUTSIDE_SIGNED || condition == TRAPS_OUTSIDE_UNSIGNED)
        return conversion_trap(operand == TYPE_F32 ? VALUE_AS_F32(a) : VALUE_AS_F64(a),
                               type_bits(result), condition == TRAPS_OUTSIDE_SIGNED);
    if (condition == TRAPS_ON_BAD_QUOTIENT && (b & ones) == ones && (a & ones) == ones / 2 + 1)
        return TRAP_OVERFLOW;
    int divides = condition == TRAPS_ON_ZERO_DIVISOR || condition == TRAPS_ON_BAD_QUOTIENT;
    return divides && (b & ones) == 0 ? TRAP_DIVISION : TRAP_NONE;
}

// Where WebAssembly differs from C: a NaN spreads and is made quiet, -0 is below +0, and a
// conversion may saturate.
#define FLOAT_LESSER(a, b) ((a) < (b) || ((a) == (b) && __builtin_signbit(a)))
#define FLOAT_MIN(a, b) (__builtin_isunordered(a, b) ? (a) + (b) : FLOAT_LESSER(a, b) ? (a) : (b))
#define FLOAT_MAX(a, b) (__builtin_isunordered(a, b) ? (a) + (b) : FLOAT_LESSER(a, b) ? (b) : (a))
#define FLOAT_ROUND(function, a) (__builtin_isnan(a) ? (a) + (a) : __builtin_##function(a))
#define FLOAT_SATURATE(Type, a, least, most)                                                       \
    (__builtin_isnan(a)       ? 0                                                                  \
     : (a) <= (double)(least) ? (least)                                                            \
     : (a) >= (double)(most)  ? (most)                                                             \
                              : (Type)(a))

#define ARITHMETIC(NAME, name, RESULT, FIRST, SECOND, expression, ...)                             \
    VALUE_INLINE Value NAME(Value first, Value second) {                                           \
        const __auto_type a = VALUE_AS_##FIRST(first);                                             \
        VALUE_UNUSED const __auto_type b = VALUE_AS_##SECOND(second);                              \
        return VALUE_FROM_##RESULT(expression);                                                    \
    }
#include "compiler/ops/table.h"

VALUE_INLINE Value SELECT(Value a, Value b, Value condition) {
    return VALUE_AS_I32(condition) ? a : b;
}
