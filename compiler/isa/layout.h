// Decides where a row's fields lie in its bits.
//
// Units are little-endian. The opcode is the top of the first unit, and the fields lie below it in
// the order written. What does not fit there rises into the opcode's low bits:
//
//      15        9 8     6 5     3 2     0         15    11 10    8 7             0
//     |  opcode   |   d   |   a   |   b   |       | opcode |   d   |       s       |
//
#pragma once

#include "compiler/isa/isa.h"

enum { ROW_PARTS = 2 * ROW_FIELDS, PART_PADDING = ROW_FIELDS, LEB128_BITS = 7 };

// A run of bits, as the description lists them. Most are whole fields.
typedef struct {
    uint8_t field; // its index, or PART_PADDING
    bool follows;  // it lies after the first unit
    bool is_high;  // its field has low bits in a later part
    uint8_t widens;
    unsigned bits;
} Part;

typedef struct {
    Part items[ROW_PARTS];
    unsigned count;
} Parts;

// What makes one form of a row longer than the shortest.
typedef struct {
    const Row *prefix;
    unsigned prefix_count;
    uint8_t more_bytes[ROW_PARTS]; // of each part that is in LEB128
} Stretch;

// The part to which a prefix gives high bits: the last field that a prefix may widen, or NULL.
const Part *parts_extended(const Parts *parts);

// Whether a prefix that multiplies widths does so for this part.
static inline bool part_is_scaled(const Part *part) {
    return part->widens == WIDENS_BY_PREFIX && part->follows;
}

// Sets the fields' widths and offsets, and the row's length, fixed bits and number of opcodes. For
// any stretch but the empty one, the row must come laid out as its shortest form. Gives false if it
// would have too many bytes, or a field too many bits.
bool row_lay_out(const Isa *isa, const Parts *parts, const Stretch *stretch, Row *row);

// Makes some bits of the row, counted as a field's are, always have this value.
void row_fix_bits(const Isa *isa, Row *row, const Field *where, Value value);
