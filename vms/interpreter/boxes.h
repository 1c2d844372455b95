// The host's side of a value model that counts references: the heap in which one program runs.
#pragma once

#include "compiler/ownership/ownership.h"
#include "vms/generate/values/ledger.h"
#include "vms/generate/variants.h"
#include "vms/runtime/guest.h"

typedef struct Boxes Boxes;

// The bytecode must outlive the result.
Boxes *boxes_new(const Bytecode *bytecode, const Variants *variants, const Ownership *ownership,
                 GError **error);
void boxes_free(Boxes *boxes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Boxes, boxes_free)

// Gives the guest the heap, with nothing allocated. A run that trapped leaves no trace.
void boxes_start(Boxes *boxes, Guest *guest);

// After a run of the instrumented VM, however it ended, drops what the frames still hold. Fails if
// any box then has more or fewer references than it should, or was used after it was freed.
bool boxes_audit(Boxes *boxes, const Guest *guest, GError **error);
