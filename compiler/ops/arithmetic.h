// What each arithmetic operation computes. The compiler and all generated C share these lines.
#pragma once

#include <stdint.h>

#define ARITHMETIC(name, value)                                                                    \
    static inline __attribute__((always_inline, unused)) uint32_t arithmetic_##name(uint32_t a,    \
                                                                                    uint32_t b) {  \
        return value;                                                                              \
    }

// clang-format off
ARITHMETIC(add, a + b)
ARITHMETIC(sub, a - b)
ARITHMETIC(mul, a * b)
ARITHMETIC(div, a / b)
ARITHMETIC(rem, a % b)
ARITHMETIC(and, a & b)
ARITHMETIC(or, a | b)
ARITHMETIC(xor, a ^ b)
ARITHMETIC(shl, a << (b & 31))
ARITHMETIC(shr, a >> (b & 31))
ARITHMETIC(rotl, a << (b & 31) | a >> (-b & 31))
ARITHMETIC(rotr, a >> (b & 31) | a << (-b & 31))
ARITHMETIC(eq, a == b)
ARITHMETIC(ne, a != b)
ARITHMETIC(lt, a < b)
ARITHMETIC(le, a <= b)
// clang-format on
