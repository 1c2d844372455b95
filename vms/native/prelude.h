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
#define ordered_div(a, b) arithmetic_div(a, guest_divisor(guest, b))
#define ordered_rem(a, b) arithmetic_rem(a, guest_divisor(guest, b))
#define ordered_load8(address) guest_load8(guest, memory, MEMORY_SIZE, address)
#define ordered_load16(address) guest_load16(guest, memory, MEMORY_SIZE, address)
#define ordered_load32(address) guest_load32(guest, memory, MEMORY_SIZE, address)
#define ordered_store8(address, value) guest_store8(guest, memory, MEMORY_SIZE, address, value)
#define ordered_store16(address, value) guest_store16(guest, memory, MEMORY_SIZE, address, value)
#define ordered_store32(address, value) guest_store32(guest, memory, MEMORY_SIZE, address, value)
#define ordered_read() guest_read(guest)
#define ordered_write(value) native_write(guest, value)

// Under guard pages any access may end the program, and the output must then be up to date. Since
// `restrict` says that accesses cannot see it, only `volatile` keeps the two in order.
GUEST_INLINE void native_write(Guest *guest, uint32_t value) {
    if (GUEST_RARELY(guest->output == guest->output_end))
        guest->flush(guest);
    uint8_t *position = guest->output;
    *(GUEST_VOLATILE uint8_t *)position = (uint8_t)value;
    *(uint8_t *GUEST_VOLATILE *)&guest->output = position + 1;
}
