// The limits that more than one stage relies on. docs/limits.md states them for users.
#pragma once

enum {
    LIMIT_SOURCE_BYTES = 32 << 20, // with all imports
    LIMIT_NESTING = 1000,
    LIMIT_EXPANSION = 2000000, // tokens that expanding generators adds to a program
    LIMIT_PARAMETERS = 255,
    LIMIT_FRAME_SLOTS = 65535,
    LIMIT_LIVE_PAIRS = 100000000,  // of a value and a block that it outlives, in one function
    LIMIT_PHI_OPERANDS = 20000000, // in one function, as it is built
    LIMIT_CODE_UNITS = 1 << 23,

    // Of a WebAssembly module.
    LIMIT_MODULE_BYTES = 256 << 20,
    LIMIT_MODULE_ITEMS = 1000000,  // of each kind, such as functions or the table's elements
    LIMIT_MODULE_LOCALS = 100000,  // in one function
    LIMIT_MODULE_NESTING = 100000, // of blocks
    LIMIT_MODULE_STEPS = 20000000, // its code's instructions, operands, targets and locals
};
