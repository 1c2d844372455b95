// What an instrumented VM notes about its values.
#pragma once

#include "compiler/ops/value.h"

typedef struct Ledger {
    uint64_t tag_tests, references_taken, references_dropped, allocations;
    uint64_t stale_uses; // of a box that has been freed since

    // All references are in the slots below `roots_end`, or in `held`, whenever the guest can trap.
    const void *roots_end;
    uintptr_t held;
} Ledger;

#define TALLY(ledger, counter) (VM_PROBE ? (void)(ledger)->counter++ : (void)0)
