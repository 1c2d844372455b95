// What a guest computes with, and how it can fail. Generated C includes this file, so it needs
// nothing but the host compiler's own headers.
#pragma once

#include "compiler/ops/trap.h"

#include <stdint.h>

#define VALUE_UNUSED __attribute__((unused))
#define VALUE_INLINE static inline __attribute__((always_inline, unused))

// What a slot, a register or a constant holds. The bits have no type until an operation reads them.
typedef uint32_t Value;

typedef enum { TYPE_NONE, TYPE_I32 } ValueType;

// For each type, how an operation reads a value as C, and makes its result a value again.
#define VALUE_AS_NONE(value) (value)
#define VALUE_AS_I32(value) ((uint32_t)(value))
#define VALUE_FROM_I32(number) ((Value)(uint32_t)(number))

// What lies at an address that need not be aligned.
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "guest memory is little-endian");
#define UNALIGNED(Type, qualifier, address)                                                        \
    (((qualifier struct __attribute__((packed, may_alias)) { Type stored; } *)(address))->stored)
