// Runs bytecode straight from its rows' effects, with no generated C: what a VM is checked against.
#pragma once

#include "compiler/isa/isa.h"
#include "vms/runtime/guest.h"

// The code need not be verified, but must stay within the frames and end by returning. `frames`
// holds the first function's slots, and room for its callees'.
Trap reference_run(const Isa *isa, const uint8_t *code, uint32_t entry, Value *frames,
                   Guest *guest);

// One operation. It sets `trap`, which must be TRAP_NONE before, if it traps.
Value reference_operate(Guest *guest, Op op, Value a, Value b, Trap *trap);
