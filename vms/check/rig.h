// What the checks of handlers share: seeded random values, and a small guest that runs once on a
// VM and once on a reference.
#pragma once

#include "vms/generate/skeleton/abi.h"
#include "vms/runtime/sandbox.h"

enum { RIG_MEMORY_BYTES = 1 << 12, RIG_STREAM_BYTES = 16 };

typedef struct {
    GRand *random;
    Sandbox *sandbox;
    Guest *guest;                                               // the VM's, once it has run
    uint8_t memory[RIG_MEMORY_BYTES], output[RIG_STREAM_BYTES]; // the reference's
    uint8_t start[RIG_MEMORY_BYTES];
    Guest reference;
} Rig;

Rig *rig_new(bool guard, GError **error);
void rig_free(Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

uint32_t rig_below(Rig *rig, uint64_t limit);
uint32_t rig_value(Rig *rig);

// Starts a trial: gives the reference's guest, which is as the VM's will be.
Guest *rig_reset(Rig *rig);

// Runs `vm` from `entry`, on a copy of `count` slots. Gives whether it ends with `expected_trap`,
// and with the reference's output and memory. Its slots are then at guest->stack.
bool rig_agrees(Rig *rig, VmEntry *vm, const uint8_t *entry, const Value *slots, size_t count,
                Trap expected_trap);
