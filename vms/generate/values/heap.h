// What the host and a VM that keeps its values in boxes agree on.
#pragma once

#include "vms/generate/values/tags.h"

typedef uint16_t HandlerNumber;

typedef struct Box {
    uint32_t references;
    uint16_t tag;
    uint16_t age; // an instrumented VM counts here how often it has been freed
    union {
        Value bits;
        struct Box *next_free;
    };
} Box;

// A box's address. An instrumented VM keeps the box's age above it, and so can tell a reference
// that has outlived its value.
typedef struct {
    uintptr_t word;
} Reference;
enum { REFERENCE_IS_LOAN = 1, REFERENCE_AGE_SHIFT = 48 };
#define REFERENCE_BOX(word) ((Box *)((word) & (((uintptr_t)1 << REFERENCE_AGE_SHIFT) - 2)))

enum { SMALL_NUMBERS = 257 };

typedef struct Heap {
    Box empty; // what a slot points at while it holds nothing
    Box *free, *unused;
    Reference *cleared; // a register machine's slots hold references or are empty up to here

    // These two lie beside the code, and are biased so that the pc can index them.
    uintptr_t handlers; // for each instruction, the number of its handler
    // For each instruction that has constants, the index of the first one's box. For the unit
    // before a function's entry, what Ownership calls `unwritten`.
    uintptr_t notes;

    Ledger *ledger;
    Box boxes[]; // the small numbers, the program's constants, and those to allocate
} Heap;

// Where an instruction's entry lies in such a table. The entries of neighbours do not overlap.
#define HEAP_STRIDE(Type, unit) ((sizeof(Type) + (unit) - 1) / (unit))
#define HEAP_ENTRY(Type, table, pc, unit)                                                          \
    UNALIGNED(Type, , (table) + (uintptr_t)(pc) * HEAP_STRIDE(Type, unit))
