// The test that an operation makes of each operand, in every value model but the plain one.
#pragma once

#include "vms/generate/values/ledger.h"

typedef enum { TAG_EMPTY, TAG_NUMBER, TAG_POINT } Tag;

// The callee saves the registers, so that the fast path keeps all that it has.
#if __has_attribute(preserve_none) && (defined(__x86_64__) || defined(__aarch64__))
#define TAG_SLOW_PATH __attribute__((noinline, unused, preserve_most))
#else
#define TAG_SLOW_PATH __attribute__((noinline, unused))
#endif

// As a dynamic language would, this makes a number of what is none, and the operation goes on.
static TAG_SLOW_PATH Value tag_coerce(uint64_t tag, Value bits) {
    return tag == TAG_POINT ? bits : 0;
}

VALUE_INLINE Value tag_test(uint64_t tag, Value bits) {
    return __builtin_expect(tag == TAG_NUMBER, 1) ? bits : tag_coerce(tag, bits);
}
