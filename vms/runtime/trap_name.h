// How each trap is told to a user.
#pragma once

#include "compiler/ops/trap.h"

// As the language names it: "division by zero".
static inline const char *trap_name(Trap trap) {
    static const char *const names[] = {
        [TRAP_NONE] = "none",
        [TRAP_DIVISION] = "division by zero",
        [TRAP_MEMORY] = "memory out of bounds",
        [TRAP_STACK] = "stack overflow",
        [TRAP_OVERFLOW] = "integer overflow",
        [TRAP_CONVERSION] = "invalid conversion to integer",
        [TRAP_UNREACHABLE] = "unreachable",
        [TRAP_UNDEFINED_ELEMENT] = "undefined element",
        [TRAP_NULL_ELEMENT] = "uninitialized element",
        [TRAP_SIGNATURE] = "indirect call type mismatch",
        [TRAP_TABLE] = "table out of bounds",
        [TRAP_IMPORT] = "unknown import",
        [TRAP_EXIT] = "exit status",
        [TRAP_OUTPUT_LIMIT] = "output limit",
        [TRAP_OUTPUT_FAILED] = "cannot write the output",
        [TRAP_INPUT_FAILED] = "cannot read the input",
    };
    return names[trap];
}
