// A guest's memory, of a fixed size or paged. It never moves.
#pragma once

#include "compiler/module/module.h"
#include "vms/runtime/region.h"

typedef struct {
    uint8_t *start;
    uint64_t size;

    // The rest is memory.c's.
    Region region;
    uint64_t most_size;
    uint64_t used_size; // all above it is 0
    uint64_t open_size; // under guard pages, all above it faults
    bool is_guarded;
} Memory;

// Makes a fixed memory of `size` bytes. If that fails and `least_size` is not 0, a smaller one will
// do.
bool memory_map(Memory *memory, uint64_t size, uint64_t least_size, bool is_guarded,
                GError **error);
void memory_unmap(Memory *memory);

// Makes it all zeros, and of the kind and size that a program starts with.
void memory_reset(Memory *memory, const Environment *environment, bool keeps_pages);

// Gives how many pages there were, or 2^32 - 1 if it cannot grow so far.
Value memory_grow(Memory *memory, uint32_t pages);

// Whether a fault at this address is the guest's.
bool memory_is_guarding(const Memory *memory, const void *address);
