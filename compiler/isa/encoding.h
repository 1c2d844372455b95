// Instructions to and from bytes. layout.h has where their fields lie.
#pragma once

#include "compiler/isa/isa.h"

// Zeros after the code, so that a VM can fetch any field with one whole-word load, and the decoder
// can try any form after any prefixes.
enum { CODE_PADDING = 2 * ROW_BYTES + 8 };

// Numbers the opcodes densely. They must fit.
void isa_number_opcodes(Isa *isa);

static inline unsigned isa_unit_bytes(const Isa *isa) {
    return isa->unit_bits / 8;
}

// A switch is followed by its table, in words of 32 bits: a count, and then count + 1 signed
// distances from the instruction's end. The last serves every index from the count up.
static inline uint64_t isa_table_units(const Isa *isa, uint32_t count) {
    return (sizeof(uint32_t) * (count + (uint64_t)2) + isa_unit_bytes(isa) - 1) /
           isa_unit_bytes(isa);
}

// `values` has one value for each field, each of which it holds. That of a pooled one is its index.
void row_encode(const Isa *isa, const Row *row, const Value *values, uint8_t *bytes);

// The row of the instruction at `bytes`, or NULL if they are none. A row that has members is given
// only if it pops its selector, and otherwise the member is.
const Row *isa_decode_row(const Isa *isa, const uint8_t *bytes);

// The value of a field that is not popped, or its index if it is pooled. A distance that leads back
// is negative.
Value field_decode(const Field *field, const uint8_t *bytes);

// Adds the low bits of `raw` to bytes that are zero where the field lies.
void field_put(const Field *field, Value raw, uint8_t *bytes);
