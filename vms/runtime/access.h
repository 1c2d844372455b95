// The operations that can trap or be observed, made from their rows. Generated C calls one as
// ORDERED(I32_LOAD, a, b, c), where `guest` and `memory` are in scope. An access takes an offset as
// c, which it adds to the address without wrapping.
//
// Two macros may be defined first. GUEST_GUARD, if 1, leaves the bounds of memory to guard pages.
// MEMORY_SIZE is a cheaper way to the memory's size than through the guest: a constant, or a copy
// that can stay in a register, and that is renewed after each operation that OP_GROWS.
#pragma once

#include "compiler/ops/arithmetic.h"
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

// Gives where the access lies in memory.
VALUE_INLINE uint64_t guest_check(Guest *guest, uint64_t size, Value base, Value offset,
                                  unsigned width) {
    uint64_t address = (uint64_t)VALUE_AS_I32(base) + VALUE_AS_I32(offset);
    if (!GUEST_GUARD && GUEST_RARELY(width == 1 ? address >= size : address + width > size))
        guest->trap(guest, TRAP_MEMORY);
    return address;
}

// Guard pages are no help here, since nothing may be written if any of it is out of bounds.
VALUE_INLINE uint8_t *guest_span(Guest *guest, Value address, Value count) {
    if (GUEST_RARELY((uint64_t)VALUE_AS_I32(address) + VALUE_AS_I32(count) > guest->memory_size))
        guest->trap(guest, TRAP_MEMORY);
    return guest->memory + VALUE_AS_I32(address);
}

VALUE_INLINE Value *guest_global(Guest *guest, Value base, Value offset) {
    uint64_t index = (uint64_t)VALUE_AS_I32(base) + VALUE_AS_I32(offset);
    if (GUEST_RARELY(index >= guest->global_count))
        guest->trap(guest, TRAP_TABLE);
    return &guest->globals[index];
}

VALUE_INLINE uint32_t guest_find_callable(Guest *guest, Value index, Value signature) {
    if (GUEST_RARELY(VALUE_AS_I32(index) >= guest->table_size))
        guest->trap(guest, TRAP_UNDEFINED_ELEMENT);
    Value callable = guest->table[VALUE_AS_I32(index)];
    if (GUEST_RARELY(callable == 0 || callable >= guest->callable_count))
        guest->trap(guest, TRAP_NULL_ELEMENT);
    if (GUEST_RARELY(guest->signatures[callable] != VALUE_AS_I32(signature)))
        guest->trap(guest, TRAP_SIGNATURE);
    return (uint32_t)callable;
}

VALUE_INLINE uint32_t guest_read(Guest *guest) {
    return GUEST_RARELY(guest->input == guest->input_end) ? (uint32_t)guest->refill(guest)
                                                          : *guest->input++;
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
#define ORDERED(NAME, a, b, c) ordered_##NAME(guest, memory, MEMORY_SIZE, a, b, c)
#define ORDERED_FUNCTION(NAME)                                                                     \
    VALUE_INLINE Value ordered_##NAME(VALUE_UNUSED Guest *guest, VALUE_UNUSED uint8_t *memory,     \
                                      VALUE_UNUSED uint64_t size, VALUE_UNUSED Value a,            \
                                      VALUE_UNUSED Value b, VALUE_UNUSED Value c)

#define ARITHMETIC(NAME, name, RESULT, FIRST, SECOND, expression, TRAPS, ...)                      \
    ORDERED_FUNCTION(NAME) {                                                                       \
        Trap trap = arithmetic_trap(TRAPS_##TRAPS, TYPE_##RESULT, TYPE_##FIRST, a, b);             \
        if (GUEST_RARELY(trap))                                                                    \
            guest->trap(guest, trap);                                                              \
        return NAME(a, b);                                                                         \
    }
#define LOAD(NAME, name, RESULT, Stored, ...)                                                      \
    ORDERED_FUNCTION(NAME) {                                                                       \
        uint64_t address = guest_check(guest, size, a, c, sizeof(Stored));                         \
        return VALUE_FROM_##RESULT(UNALIGNED(Stored, GUEST_VOLATILE, memory + address));           \
    }
#define STORE(NAME, name, SECOND, Stored, ...)                                                     \
    ORDERED_FUNCTION(NAME) {                                                                       \
        uint64_t address = guest_check(guest, size, a, c, sizeof(Stored));                         \
        UNALIGNED(Stored, GUEST_VOLATILE, memory + address) = (Stored)b;                           \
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

ORDERED_FUNCTION(SELECT) {
    return SELECT(a, b, c);
}

ORDERED_FUNCTION(GLOBAL_GET) {
    return *(GUEST_VOLATILE Value *)guest_global(guest, a, c);
}

ORDERED_FUNCTION(GLOBAL_SET) {
    *(GUEST_VOLATILE Value *)guest_global(guest, a, c) = b;
    return 0;
}

ORDERED_FUNCTION(TABLE_FIND) {
    return guest_find_callable(guest, a, b);
}

ORDERED_FUNCTION(MEMORY_GROW) {
    return guest->grow(guest, VALUE_AS_I32(a));
}

ORDERED_FUNCTION(MEMORY_COPY) {
    __builtin_memmove(guest_span(guest, a, c), guest_span(guest, b, c), VALUE_AS_I32(c));
    return 0;
}

ORDERED_FUNCTION(MEMORY_FILL) {
    __builtin_memset(guest_span(guest, a, c), (uint8_t)b, VALUE_AS_I32(c));
    return 0;
}

ORDERED_FUNCTION(HOST) {
    return guest->host(guest, VALUE_AS_I32(a));
}

ORDERED_FUNCTION(TRAP) {
    guest->trap(guest, VALUE_AS_I32(a) - 1 < TRAP_IMPORT - 1 ? (Trap)a : TRAP_UNREACHABLE);
    __builtin_unreachable();
}
