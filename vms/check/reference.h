// Runs bytecode straight from its rows' effects, with no generated C: what a VM is checked against.
#pragma once

#include "compiler/isa/isa.h"
#include "vms/runtime/guest.h"

// Which NaN an operation gives is left open, so the reference notes where that may matter. Each
// `guest` below is the first member of one of these.
typedef struct {
    Guest guest;
    bool made_nan;
    bool is_undecided; // it went on to use a NaN's bits, so any outcome may be right
} ReferenceGuest;

// The code need not be verified, but must stay within the frames and end by returning. `frames`
// holds the first function's slots, and room for its callees'.
Trap reference_run(const Isa *isa, const uint8_t *code, uint32_t entry, Value *frames,
                   Guest *guest);

// One operation, where `c` is only ever a third operand. It sets `trap`, which must be TRAP_NONE
// before, if it traps.
Value reference_operate(Guest *guest, Op op, Value a, Value b, Value c, Trap *trap);
