// The operations that can trap or be observed, for generated C. GUEST_GUARD, if 1, leaves the
// bounds of memory to guard pages.
#pragma once

#include "compiler/ops/arithmetic.h"
#include "vms/runtime/guest.h"

#ifndef GUEST_GUARD
#define GUEST_GUARD 0
#endif

#define GUEST_INLINE static inline __attribute__((always_inline, unused))
#define GUEST_RARELY(condition) __builtin_expect(!!(condition), 0)

// Under guard pages an access is its own check, so the compiler may neither drop nor move it.
#if GUEST_GUARD
#define GUEST_VOLATILE volatile
#else
#define GUEST_VOLATILE
#endif

GUEST_INLINE void guest_check(Guest *guest, uint64_t size, uint32_t address, unsigned width) {
    if (!GUEST_GUARD &&
        GUEST_RARELY(width == 1 ? address >= size : address + (uint64_t)width > size))
        guest->trap(guest, TRAP_MEMORY);
}

// The caller keeps copies of the memory's address and size, so that they can stay in registers.
#define GUEST_ACCESSES(bits)                                                                       \
    typedef uint##bits##_t __attribute__((aligned(1), may_alias)) GuestCell##bits;                 \
    GUEST_INLINE uint32_t guest_load##bits(Guest *guest, const uint8_t *memory, uint64_t size,     \
                                           uint32_t address) {                                     \
        guest_check(guest, size, address, (bits) / 8);                                             \
        return *(const GUEST_VOLATILE GuestCell##bits *)(memory + address);                        \
    }                                                                                              \
    GUEST_INLINE void guest_store##bits(Guest *guest, uint8_t *memory, uint64_t size,              \
                                        uint32_t address, uint32_t value) {                        \
        guest_check(guest, size, address, (bits) / 8);                                             \
        *(GUEST_VOLATILE GuestCell##bits *)(memory + address) = (uint##bits##_t)value;             \
    }

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "guest memory is little-endian");
GUEST_ACCESSES(8)
GUEST_ACCESSES(16)
GUEST_ACCESSES(32)

GUEST_INLINE uint32_t guest_divisor(Guest *guest, uint32_t divisor) {
    if (GUEST_RARELY(divisor == 0))
        guest->trap(guest, TRAP_DIVISION);
    return divisor;
}

GUEST_INLINE uint32_t guest_read(Guest *guest) {
    return GUEST_RARELY(guest->input == guest->input_end) ? guest->refill(guest) : *guest->input++;
}

GUEST_INLINE void guest_write(Guest *guest, uint32_t value) {
    if (GUEST_RARELY(guest->output == guest->output_end))
        guest->flush(guest);
    uint8_t *position = guest->output;
    *position = (uint8_t)value; // first, since a signal's handler may send all up to the pointer
    guest->output = position + 1;
}
