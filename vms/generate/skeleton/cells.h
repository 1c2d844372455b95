// What the loader for direct dispatch and its handlers agree on. A cell is a handler's address and
// then its operands, as vms/direct/layout.h has them.
#pragma once

#include "vms/generate/skeleton/abi.h"

// How many neighbouring slots of each frame live in host registers. On x86-64 a fifth would leave
// the compiler no register for the jump.
#define CELL_REGISTERS 4

// An operand's home. Those of an operation that commutes are put in this order.
typedef enum {
    WHERE_NONE,
    WHERE_LAST,     // the result of the last operation, which is always at hand in a host register
    WHERE_SPARE,    // a host register for values that die within a few operations
    WHERE_REGISTER, // and the next CELL_REGISTERS - 1
    WHERE_MEMORY = WHERE_REGISTER + CELL_REGISTERS,
    WHERE_CONSTANT, // of 32 bits
    WHERE_WIDE,     // of 64
    WHERE_ONE,      // shift counts that an address can absorb
    WHERE_TWO,
    WHERE_COUNT,
} Where;

// For calls through the table, the loaded code has one of these for each callable.
typedef struct __attribute__((packed, aligned(4))) {
    const uint8_t *entry;
    uint32_t window; // its first slot that lives in a host register
} CellCallee;

#define CELL_CHUNKS 8
#define CELL_TABLE_NAME "vm_handlers"

// Handler i is chunks[i % CELL_CHUNKS][i / CELL_CHUNKS].
typedef struct {
    const void *const *chunks[CELL_CHUNKS];
    const void *halt, *probe;
} CellTable;
