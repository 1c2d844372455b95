// The ways in which a run can stop early.
#pragma once

typedef enum {
    TRAP_NONE,
    TRAP_DIVISION,
    TRAP_MEMORY,
    TRAP_STACK,
    TRAP_OVERFLOW,
    TRAP_CONVERSION,
    TRAP_UNREACHABLE,
    TRAP_UNDEFINED_ELEMENT,
    TRAP_NULL_ELEMENT,
    TRAP_SIGNATURE,
    TRAP_TABLE,
    TRAP_IMPORT, // the program called a function that the host does not have
    TRAP_EXIT,   // it ended itself, with a status other than 0
    TRAP_OUTPUT_LIMIT,
    TRAP_OUTPUT_FAILED, // the host could not write: no fault of the program's
    TRAP_INPUT_FAILED,  // nor is this
    TRAP_COUNT
} Trap;
