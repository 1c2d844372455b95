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

// `values` has one value for each field, each of which it holds.
void row_encode(const Isa *isa, const Row *row, const Value *values, uint8_t *bytes);

// The row of the instruction at `bytes`, or NULL for a free opcode.
const Row *isa_decode_row(const Isa *isa, const uint8_t *bytes);

// The value of a field that is not popped. A distance that leads back is negative.
Value field_decode(const Field *field, const uint8_t *bytes);

// Whether the bits that pad the fields are zero, as a VM takes them to be.
bool row_is_padded(const Row *row, const uint8_t *bytes);
