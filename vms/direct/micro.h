// Micro-operations, or micros: bytecode taken apart into single operations. Rows of both families
// come apart in the same way, so from here on nothing tells the two apart.
#pragma once

#include "vms/direct/form.h"

typedef struct {
    Form form;
    Value values[MICRO_OPERANDS]; // a constant or a slot
    uint32_t origin;              // the instruction that it came from
    uint32_t instruction;         // the same, or an earlier one that left nothing to do
    uint32_t target;              // an instruction; for a switch, the index of its first case
    uint32_t frame;               // of a call: the callee's first slot
    uint8_t parameters;           // of a call
    uint8_t last_reads;           // a bit for each operand whose value nothing reads after this
    bool has_result : 1;          // of a call
    bool is_target : 1;           // control can arrive here from elsewhere
    bool starts_cell : 1;         // it may not be fused with the one before
} Micro;

static inline bool micro_has_slot(const Micro *micro, unsigned operand, Value slot) {
    return micro->form.where[operand] == WHERE_SLOT && micro->values[operand] == slot;
}

static inline bool micro_reads(const Micro *micro, Value slot) {
    return micro_has_slot(micro, MICRO_FIRST, slot) || micro_has_slot(micro, MICRO_SECOND, slot) ||
           micro_has_slot(micro, MICRO_THIRD, slot);
}

static inline bool micro_writes(const Micro *micro, Value slot) {
    return micro_has_slot(micro, MICRO_RESULT, slot);
}

// Operands that commute have one order, which halves the handlers that they need.
void micro_order_operands(Micro *micro);

// If it is arithmetic on constants that cannot trap, makes it a move of the result.
bool micro_fold(Micro *micro);

// The ways of doing one micro. The exact one loads less from its cell, and the general one shares
// its form with other micros, so that more sequences find a handler.
typedef enum { VARIANT_EXACT, VARIANT_PLAIN, VARIANT_GENERAL, VARIANT_COUNT } Variant;

Micro micro_variant(const Micro *micro, Variant variant);
