// What a guest computes with. Generated C includes this file, so it needs nothing but the host
// compiler's own headers.
#pragma once

#include "compiler/ops/trap.h"

#include <stdint.h>

#define VALUE_UNUSED __attribute__((unused))
#define VALUE_INLINE static inline __attribute__((always_inline, unused))

// What a slot, a register or a constant holds. The bits have no type until an operation reads them.
// A result of 32 bits has zeros above it, and an operand of 32 bits is read from the low half.
typedef uint64_t Value;

typedef enum { TYPE_NONE, TYPE_I32, TYPE_I64, TYPE_F32, TYPE_F64 } ValueType;

VALUE_INLINE int type_is_float(ValueType type) {
    return type == TYPE_F32 || type == TYPE_F64;
}

VALUE_INLINE unsigned type_bits(ValueType type) {
    return type == TYPE_I32 || type == TYPE_F32 ? 32 : 64;
}

// The bits that a value of the type may have set.
VALUE_INLINE Value type_mask(ValueType type) {
    return type_bits(type) == 32 ? UINT32_MAX : UINT64_MAX;
}

typedef union {
    uint32_t bits;
    float number;
} SingleBits;

typedef union {
    uint64_t bits;
    double number;
} DoubleBits;

// For each type, how an operation reads a value as C, and makes its result a value again.
#define VALUE_AS_NONE(value) (value)
#define VALUE_AS_I32(value) ((uint32_t)(value))
#define VALUE_AS_I64(value) ((uint64_t)(value))
#define VALUE_AS_F32(value) ((SingleBits){.bits = (uint32_t)(value)}.number)
#define VALUE_AS_F64(value) ((DoubleBits){.bits = (value)}.number)
#define VALUE_FROM_I32(result) ((Value)(uint32_t)(result))
#define VALUE_FROM_I64(result) ((Value)(result))
#define VALUE_FROM_F32(result) ((Value)(SingleBits){.number = (result)}.bits)
#define VALUE_FROM_F64(result) ((DoubleBits){.number = (result)}.bits)

// What lies at an address that need not be aligned.
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "guest memory is little-endian");
#define UNALIGNED(Type, qualifier, address)                                                        \
    (((qualifier struct __attribute__((packed, may_alias)) { Type stored; } *)(address))->stored)
