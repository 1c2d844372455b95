// The operations that can trap or be observed, made from their rows. Generated C calls one as
// ORDERED(I32_LOAD, a, b), where `guest` and `memory` are in scope.
//
// Two macros may be defined first. GUEST_GUARD, if 1, leaves the bounds of memory to guard pages.
// MEMORY_SIZE is a cheaper way to the memory's size than through the guest: a constant, or a copy
// that can stay in a register.
#pragma once

#include "compiler/ops/op.h"
#include "vms/runtime/guest.h"

#ifndef GUEST_GUARD
#define GUEST_GUARD 0
#endif
#ifndef MEMORY_SIZE
#define MEMORY_SIZE guest->memory_size
#endif

#define GUEST_RARELY(condition) __builtin_expect(!!(condition), 0)

// Under guard pages an access is its own check, so the compiler may neither drop nor move it.
#if GUEST_GUARD
#define GUEST_VOLATILE volatile
#else
#define GUEST_VOLATILE
#endif

VALUE_INLINE void guest_check(Guest *guest, uint64_t size, uint32_t address, unsigned width) {
    if (!GUEST_GUARD &&
        GUEST_RARELY(width == 1 ? address >= size : address + (uint64_t)width > size))
        guest->trap(guest, TRAP_MEMORY);
}

VALUE_INLINE Value guest_read(Guest *guest) {
    return GUEST_RARELY(guest->input == guest->input_end) ? guest->refill(guest) : *guest->input++;
}

// Under guard pages any access may end the program, and the output must then be up to date. The
// byte goes first, since a signal's handler may send all up to the pointer.
VALUE_INLINE void guest_write(Guest *guest, Value value) {
    if (GUEST_RARELY(guest->output == guest->output_end))
        guest->flush(guest);
    uint8_t *position = guest->output;
    *(GUEST_VOLATILE uint8_t *)position = (uint8_t)value;
    *(uint8_t *GUEST_VOLATILE *)&guest->output = position + 1;
}

// All take the same arguments, and one that has no result gives 0.
#define ORDERED(NAME, a, b) ordered_##NAME(guest, memory, MEMORY_SIZE, a, b)
#define ORDERED_FUNCTION(NAME)                                                                     \
    VALUE_INLINE Value ordered_##NAME(Guest *guest, VALUE_UNUSED uint8_t *memory,                  \
                                      VALUE_UNUSED uint64_t size, VALUE_UNUSED Value a,            \
                                      VALUE_UNUSED Value b)

#define ARITHMETIC(NAME, name, RESULT, FIRST, SECOND, expression, TRAPS, ...)                      \
    ORDERED_FUNCTION(NAME) {                                                                       \
        if (GUEST_RARELY(arithmetic_trap(TRAPS_##TRAPS, a, b)))                                    \
            guest->trap(guest, arithmetic_trap(TRAPS_##TRAPS, a, b));                              \
        return NAME(a, b);                                                                         \
    }
#define LOAD(NAME, name, RESULT, Stored, ...)                                                      \
    ORDERED_FUNCTION(NAME) {                                                                       \
        guest_check(guest, size, a, sizeof(Stored));                                               \
        return VALUE_FROM_##RESULT(UNALIGNED(Stored, GUEST_VOLATILE, memory + a));                 \
    }
#define STORE(NAME, name, SECOND, Stored, ...)                                                     \
    ORDERED_FUNCTION(NAME) {                                                                       \
        guest_check(guest, size, a, sizeof(Stored));                                               \
        UNALIGNED(Stored, GUEST_VOLATILE, memory + a) = (Stored)VALUE_AS_##SECOND(b);              \
        return 0;                                                                                  \
    }
#include "compiler/ops/table.h"

ORDERED_FUNCTION(READ) {
    return guest_read(guest);
}

ORDERED_FUNCTION(WRITE) {
    guest_write(guest, a);
    return 0;
}

// Any operation, for an engine that learns which only as it runs.
VALUE_INLINE Value guest_operate(Guest *guest, Op op, Value a, Value b) {
    switch (op) {
#define OPERATION(NAME, ...)                                                                       \
    case OP_##NAME: return ordered_##NAME(guest, guest->memory, guest->memory_size, a, b);
#include "compiler/ops/table.h"
    default: __builtin_unreachable();
    }
}
