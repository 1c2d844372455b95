// What makes two cells the same measurement: the contents of their programs, inputs and engines,
// and their processors. Names and paths are no part of it. Resuming, merging and comparing all
// ask here.
#pragma once

#include "runner/fields.h"

// Each part is read from the row that holds it, and parts of one row can be combined.
typedef enum {
    IDENTITY_PROGRAM = 1 << 0, // of `cases`: the sources, and the memory that they are given
    IDENTITY_INPUT = 1 << 1,
    IDENTITY_SCRIPT = 1 << 2, // it also says which output is right
    IDENTITY_CASE = IDENTITY_PROGRAM | IDENTITY_INPUT | IDENTITY_SCRIPT,

    IDENTITY_OPTIONS = 1 << 3, // of `engines`
    IDENTITY_BUILD = 1 << 4,   // the ISA with its mined rows, and the C compiler with its flags
    IDENTITY_ENGINE = IDENTITY_OPTIONS | IDENTITY_BUILD,

    IDENTITY_PROCESSOR = 1 << 5, // of `hosts`
} IdentityParts;

// The first thing in which two rows differ, in words such as "source hash"; NULL if there is none.
const char *cell_identity_difference(IdentityParts parts, const json_t *a, const json_t *b);

static inline bool cell_identity_equal(IdentityParts parts, const json_t *a, const json_t *b) {
    return !cell_identity_difference(parts, a, b);
}

// A new array of the row's values, which is equal for just those rows that do not differ.
json_t *cell_identity_values(IdentityParts parts, const json_t *row);
