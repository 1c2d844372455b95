// The test that an operation makes of each operand, in every value model but the plain one.
#pragma once

#include "vms/generate/values/ledger.h"

typedef enum { TAG_EMPTY, TAG_NUMBER, TAG_POINT } Tag;

// As a dynamic language would, the slow path makes a number of what is none, and the operation goes
// on. It is no call, which would cost every handler a stack frame.
VALUE_INLINE Value tag_coerce(uint64_t tag, Value bits) {
    return tag == TAG_POINT ? bits : 0;
}

// For a slot or a box. The empty statement keeps the test a branch, even if nothing uses its
// result.
#define TAG_TEST(holder, ledger)                                                                   \
    (TALLY(ledger, tag_tests),                                                                     \
     __builtin_expect((holder).tag == TAG_NUMBER, 1) ? (holder).bits : __extension__({             \
         __asm__ volatile("" ::: "memory");                                                        \
         tag_coerce((holder).tag, (holder).bits);                                                  \
     }))
