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
