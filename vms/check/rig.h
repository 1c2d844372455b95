// What the checks of handlers share: seeded random values, and a small guest that runs once on a
// VM and once on a reference.
#pragma once

#include "vms/check/reference.h"
#include "vms/generate/skeleton/abi.h"
#include "vms/runtime/sandbox.h"

enum { RIG_MEMORY_BYTES = 1 << 12, RIG_STREAM_BYTES = 16, RIG_GLOBALS = 640, RIG_CALLABLES = 4 };

typedef struct {
    GRand *random;
    Sandbox *sandbox;
    Module module;
    uint8_t start[RIG_MEMORY_BYTES];
    Value first_globals[RIG_GLOBALS];
    const void *entries[RIG_CALLABLES]; // for a check to set, if its VM needs Guest.entries
    ReferenceGuest reference;
    uint8_t memory[RIG_MEMORY_BYTES], output[RIG_STREAM_BYTES]; // the reference's
    Value globals[RIG_GLOBALS];
} Rig;

Rig *rig_new(bool guard, GError **error);
void rig_free(Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

uint32_t rig_below(Rig *rig, uint64_t limit);

// Of any type, but mostly a small integer.
Value rig_value(Rig *rig);

// One that suits an operand of the operation: of its type, often at an edge, and seldom a trap.
Value rig_operand(Rig *rig, Op op, unsigned operand);

// Starts a trial: gives the reference's guest, which is as the VM's will be.
Guest *rig_reset(Rig *rig);

// Runs `vm` from `entry`, on a copy of `count` slots. Gives whether it ends with `expected_trap`,
// and with the reference's output, memory and globals. Its slots are then at rig_slots().
bool rig_agrees(Rig *rig, VmEntry *vm, const uint8_t *entry, const Value *slots, size_t count,
                Trap expected_trap);
const Value *rig_slots(const Rig *rig);

// Whether the VM's first slots are these. If the reference made a NaN, any NaN will do for another.
bool rig_slots_agree(const Rig *rig, const Value *expected, size_t count);
