// What a program emitted as C needs in order to run in a sandbox. It has defined KEEPS_STATE and,
// unless its memory is paged, MEMORY_SIZE.
#pragma once

#include "vms/native/typed.h"
#include "vms/runtime/access.h"
#include "vms/runtime/host_stack.h"

// `restrict` tells the compiler that the guest's stores change neither the globals, the table, the
// size of memory nor the stream positions. It would also let it put a store off past a trap.
#if KEEPS_STATE
#define MEMORY_PARAMETER uint8_t *memory
#else
#define MEMORY_PARAMETER uint8_t *restrict memory
#endif
#define PARAMETERS(...) (Guest *restrict guest, MEMORY_PARAMETER __VA_OPT__(, ) __VA_ARGS__)
#define ARGUMENTS(...) (guest, memory __VA_OPT__(, ) __VA_ARGS__)

// Such a statement reaches memory through the guest, which `restrict` allows only if the pointer
// came from ours. Its writes are not volatile, and must be done before a guard page can end the
// run.
#define CLOBBERING(statement)                                                                      \
    guest->memory = memory;                                                                        \
    statement;                                                                                     \
    if (KEEPS_STATE && GUEST_GUARD)                                                                \
    __asm__ volatile("" ::: "memory")

// Unlike bytecode, the IR is trusted to keep these in range.
#define GLOBAL(index) ((GUEST_VOLATILE Value *)guest->globals)[index]
#define IN_STATICS(NAME, a, b, c) ordered_##NAME(guest, memory, UINT64_MAX, a, b, c)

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
