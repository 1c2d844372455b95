// Finds the rows whose effect is that of some composed code.
#pragma once

#include "compiler/isa/isa.h"

#define PLACE_ACCUMULATOR 0x7fffffffU

// What each field of a row must stand for. Whether a place fits its field, and what to do if it
// does not, is the caller's business.
typedef struct {
    const Row *row;
    Value inputs[ROW_FIELDS];     // an immediate's value, or what a field must supply
    uint32_t outputs[ROW_FIELDS]; // the place that a field must write
    unsigned constants;           // a bit for each field whose input is a constant, not a place
    unsigned bound;               // a bit for each field that has an input
    bool multiplies; // where the code only shifts, so another row of its size would be better
} Binding;

typedef struct {
    void (*visit)(const Binding *binding, void *context);
    void *context;
    bool skips_fused;
    // Spares the search for a row that would be of no use. NULL wants them all.
    bool (*wants)(const Row *row, const void *context);
} BindingVisitor;

IsaIndex *isa_index_new(const Isa *isa);

// Visits each way in which a row has this effect, in the description's order.
void isa_match(const Isa *isa, const Effect *effect, const BindingVisitor *visitor);
// The same for a lone access, among the rows that would add an offset or an index of 0 to it.
void isa_match_padded(const Isa *isa, const Effect *effect, const BindingVisitor *visitor);

// A row that loads constants of 64 bits is long, and is kept for them.
bool row_is_too_wide(const Row *row, Value constant);

// Chooses the immediate that gives one of the row's fixed nodes this value.
bool binding_solve(Binding *binding, uint8_t node, Value value);
