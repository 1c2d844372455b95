// What a program emitted as C needs in order to run in a sandbox. It has defined MEMORY_SIZE.
#pragma once

#include "vms/runtime/access.h"
#include "vms/runtime/host_stack.h"

// `restrict` lets the stream positions stay in registers across the guest's stores.
#define PARAMETERS(...) (Guest *restrict guest, uint8_t *restrict memory __VA_OPT__(, ) __VA_ARGS__)
#define ARGUMENTS(...) (guest, memory __VA_OPT__(, ) __VA_ARGS__)

#define ENTRY(main)                                                                                \
    void native_entry(Guest *guest) {                                                              \
        main(guest, guest->memory);                                                                \
    }

#ifdef __clang__
#define UNOPTIMISED __attribute__((optnone, noinline))
#else
#define UNOPTIMISED __attribute__((optimize("O0"), noinline))
#endif

#define check_stack() host_stack_check(guest)
