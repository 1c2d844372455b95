// What the loader for direct dispatch and its handlers agree on. A cell is a handler's address and
// then its operands, as vms/direct/layout.h has them.
#pragma once

#include "vms/generate/skeleton/abi.h"

// The latest results stay in host registers, in two queues: one of floats, and one of the rest.
#define CELL_INTEGERS 2
#define CELL_FLOATS 3

// How many cases of a switch have handlers of their own.
#define CELL_CASES 256

#define CELL_CHUNKS 8
#define CELL_TABLE_NAME "vm_handlers"

// Handler i is chunks[i / chunk_size][i % chunk_size].
typedef struct {
    uint32_t chunk_size;
    const void *const *chunks[CELL_CHUNKS];
    const void *halt, *probe;
} CellTable;
