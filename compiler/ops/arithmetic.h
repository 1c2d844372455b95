// The table's arithmetic as C functions, such as I32_ADD(a, b). The compiler folds with the very
// lines that all generated C runs.
#pragma once

#include "compiler/ops/value.h"

typedef enum { TRAPS_NEVER, TRAPS_ON_ZERO_DIVISOR, TRAPS_OUT_OF_BOUNDS } TrapCondition;

// The trap, if any, that arithmetic with this condition meets. Only without one is its C defined.
VALUE_INLINE Trap arithmetic_trap(TrapCondition condition, VALUE_UNUSED Value a, Value b) {
    return condition == TRAPS_ON_ZERO_DIVISOR && b == 0 ? TRAP_DIVISION : TRAP_NONE;
}

#define ARITHMETIC(NAME, name, RESULT, FIRST, SECOND, expression, ...)                             \
    VALUE_INLINE Value NAME(Value first, Value second) {                                           \
        const __auto_type a = VALUE_AS_##FIRST(first);                                             \
        VALUE_UNUSED const __auto_type b = VALUE_AS_##SECOND(second);                              \
        return VALUE_FROM_##RESULT(expression);                                                    \
    }
#include "compiler/ops/table.h"

// The former names, until their users have moved.
#define arithmetic_add I32_ADD
#define arithmetic_sub I32_SUB
#define arithmetic_mul I32_MUL
#define arithmetic_div I32_DIV_U
#define arithmetic_rem I32_REM_U
#define arithmetic_and I32_AND
#define arithmetic_or I32_OR
#define arithmetic_xor I32_XOR
#define arithmetic_shl I32_SHL
#define arithmetic_shr I32_SHR_U
#define arithmetic_rotl I32_ROTL
#define arithmetic_rotr I32_ROTR
#define arithmetic_eq I32_EQ
#define arithmetic_ne I32_NE
#define arithmetic_lt I32_LT_U
#define arithmetic_le I32_LE_U
