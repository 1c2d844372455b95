// A VM's handlers, and the numbers by which it dispatches to them. Those of a row's variant 0 are
// its opcodes. Any other variants are numbered on from all that an opcode can be.
#pragma once

#include "compiler/ownership/plan.h"
#include "vms/generate/models.h"

typedef struct {
    const Row *row;
    unsigned variant;
    unsigned first, last; // its numbers
} VariantHandler;

typedef struct Variants {
    const Isa *isa;
    SlotOptions slots;
    Plan *plans;       // by row
    unsigned *seconds; // by row: the number of its variant 1
    unsigned end;      // of the numbers
    GArray *handlers;  // escape rows that share an opcode have one between them
} Variants;

Variants *variants_new(const Isa *isa, SlotOptions slots);
void variants_free(Variants *variants);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Variants, variants_free)

static inline unsigned variants_number(const Variants *variants, const Row *row, unsigned variant) {
    return variant ? variants->seconds[row->index] + variant - 1 : row->opcode;
}

#define VARIANTS_EACH_HANDLER(handler, variants)                                                   \
    for (const VariantHandler *handler = (VariantHandler *)(variants)->handlers->data,             \
                              *handler##_end = handler + (variants)->handlers->len;                \
         handler < handler##_end; handler++)
