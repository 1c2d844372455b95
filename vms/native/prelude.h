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
#define ordered_div(a, b) ORDERED(I32_DIV_U, a, b)
#define ordered_rem(a, b) ORDERED(I32_REM_U, a, b)
#define ordered_load8(a) ORDERED(I32_LOAD8_U, a, 0)
#define ordered_load16(a) ORDERED(I32_LOAD16_U, a, 0)
#define ordered_load32(a) ORDERED(I32_LOAD, a, 0)
#define ordered_store8(a, b) ORDERED(I32_STORE8, a, b)
#define ordered_store16(a, b) ORDERED(I32_STORE16, a, b)
#define ordered_store32(a, b) ORDERED(I32_STORE, a, b)
#define ordered_read() ORDERED(READ, 0, 0)
#define ordered_write(a) ORDERED(WRITE, a, 0)
