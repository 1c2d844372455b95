// What a running program sees: its memory, its input and output, and the way out for a trap.
// Generated C includes this file, so it needs nothing but the compiler's own headers.
#pragma once

#include "compiler/ops/value.h"

#define GUEST_END_OF_INPUT UINT32_MAX

typedef struct Guest Guest;
struct Guest {
    const uint8_t *input, *input_end;
    uint8_t *output, *output_end;
    uint8_t *memory;
    uint64_t memory_size;
    uint8_t *stack, *stack_end; // room for an engine's frames, touched only as it is used
    uintptr_t host_stack_limit; // see host_stack.h

    Value *globals;
    const Value *table;         // lies among the globals
    const uint32_t *signatures; // by callable
    const void *const *entries; // by callable: where its code starts. This is the engine's to set
    uint32_t global_count, table_size, callable_count;

    // Called when input == input_end. Gives the next byte, or GUEST_END_OF_INPUT.
    Value (*refill)(Guest *guest);
    // Called when output == output_end. Makes room or traps.
    void (*flush)(Guest *guest);
    // These are the operations memory.grow and host. Memory never moves.
    Value (*grow)(Guest *guest, uint32_t pages);
    Value (*host)(Guest *guest, uint32_t call);
    void (*trap)(Guest *guest, Trap trap) __attribute__((noreturn));

    // These are the engine's to set, if its value model needs them.
    struct Heap *heap;
    struct Ledger *ledger;
};
