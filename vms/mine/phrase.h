// Generalises the effect of some code into the text of a row. Code that differs only in its
// operands gives the same text.
#pragma once

#include "compiler/isa/isa.h"

// What the row leaves open.
typedef struct {
    char name;
    FieldKind kind;
    unsigned most_bits; // of an immediate that wants just so many, as a shift's count does; else 0
    Value value;        // in this code
} Blank;

typedef struct {
    const Isa *isa;
    const Effect *effect;
    uint32_t depth, stack_base;
    int32_t reach;
    FieldKind place_kind; // how this ISA names a local or a register
    unsigned tied;        // a bit for each write that shares its field with the read of its place
    uint64_t literal;     // a bit for each constant node that is written out; none is above 32 bits
} Phrasing;

typedef struct {
    GString *text;
    Blank blanks[ROW_FIELDS];
    unsigned blank_count;
} Phrase;

// Which of the effect's writes could be tied.
unsigned phrase_tieable(const Phrasing *phrasing);

// Replaces the phrase's text and blanks. Fails if the row would have too many operands.
bool phrase_write(const Phrasing *phrasing, Phrase *phrase);

// One way to fit the blanks into an instruction.
typedef struct {
    Field fields[ROW_FIELDS];
    unsigned count;
    unsigned units, opcodes;
} Fitting;

// Appends the Fittings that share out the bits of each length and number of opcodes.
void widths_share(const Isa *isa, const Blank *blanks, unsigned count, GArray *fittings);

// For an ISA with no operand bits: each place is built into the row as this code has it, and
// blank `popped`, unless it is `count`, is popped. Fails if some other blank would need bits.
bool widths_build_in(const Blank *blanks, unsigned count, unsigned popped, Fitting *fitting);

// As a description would have them: "d:reg a:reg k:s8".
void widths_print(GString *out, const Isa *isa, const Blank *blanks, const Fitting *fitting);
