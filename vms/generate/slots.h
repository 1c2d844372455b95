// The parts of a handler that touch slots, where those are not bare: the row's plan, in the macros
// of a value model, and with the top of the stack in a register if the VM has it there.
#pragma once

#include "vms/generate/variants.h"

typedef struct {
    const Variants *variants;
    const Row *row;
    unsigned variant;
} Slots;

// Goes before the fields, which may move the pc.
void slots_print_constants(GString *out, const Slots *slots);

// Goes after them. Declares the nodes that are numbers in places.
void slots_print_reads(GString *out, const Slots *slots);

// Goes after the other nodes, and moves the stack pointer. What the row returns is then t0.
void slots_print_writes(GString *out, const Slots *slots);
