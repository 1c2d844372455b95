// Where a row's fields lie in its bits, and instructions to and from bytes.
//
// Units are little-endian. The opcode is the top of the first unit, and the fields lie below it in
// the order written. What does not fit there rises into the opcode's low bits:
//
//      15        9 8     6 5     3 2     0         15    11 10    8 7             0
//     |  opcode   |   d   |   a   |   b   |       | opcode |   d   |       s       |
//
#pragma once

#include "compiler/isa/isa.h"

// So that a VM can fetch any field with one whole-word load.
enum { CODE_PADDING = 8 };

// Sets the fields' offsets, and the row's length and number of opcodes.
void row_lay_out(const Isa *isa, Row *row);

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

// `values` has one value for each field, each of which it holds.
void row_encode(const Isa *isa, const Row *row, const Value *values, uint8_t *bytes);

// The row of the instruction at `bytes`, or NULL for a free opcode or selector. An escape row is
// given only if it pops its selector, and otherwise its member is.
const Row *isa_decode_row(const Isa *isa, const uint8_t *bytes);

// The value of a field that is not popped. A distance that leads back is negative.
Value field_decode(const Field *field, const uint8_t *bytes);

// Whether the bits that pad the fields are zero, as a VM takes them to be.
bool row_is_padded(const Row *row, const uint8_t *bytes);
