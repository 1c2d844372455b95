// What a program's environment decides of a guest as it starts.
#pragma once

#include "compiler/module/environment.h"
#include "compiler/ops/host.h"
#include "vms/runtime/guest.h"

// A guest's frames have this many bytes, unless its host is short of memory.
#define GUEST_STACK_SIZE ((uint32_t)128 << 20)

// How many pages a paged memory may grow to within `room` bytes.
static inline uint64_t guest_most_pages(const Environment *environment, uint64_t room) {
    // One page short of 4 GiB, so that an address that has saturated is out of bounds.
    uint64_t most = environment->most_pages < 65535 ? environment->most_pages : 65535;
    return room / MEMORY_PAGE_SIZE < most ? room / MEMORY_PAGE_SIZE : most;
}

static inline uint32_t guest_global_count(const Environment *environment) {
    return environment->global_count > HOST_ARGUMENTS ? environment->global_count : HOST_ARGUMENTS;
}

// `globals` has room for guest_global_count().
static inline void guest_start_globals(Guest *guest, const Environment *environment,
                                       Value *globals) {
    guest->globals = globals;
    guest->global_count = guest_global_count(environment);
    for (uint32_t i = 0; i < guest->global_count; i++)
        globals[i] = i < environment->global_count ? environment->globals[i] : 0;
    guest->table = globals + environment->table_start;
    guest->table_size = environment->table_size;
    guest->signatures = environment->signatures;
    guest->callable_count = environment->callable_count;
}
