// The ways in which a run can stop early.
#pragma once

typedef enum {
    TRAP_NONE,
    TRAP_DIVISION,
    TRAP_MEMORY,
    TRAP_STACK,
    TRAP_OUTPUT_LIMIT,
    TRAP_OUTPUT_FAILED, // the host could not write: no fault of the program's
    TRAP_INPUT_FAILED,  // nor is this
} Trap;
