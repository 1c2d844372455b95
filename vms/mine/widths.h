// The ways to fit a phrase's blanks into an instruction.
#pragma once

#include "vms/mine/phrase.h"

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
