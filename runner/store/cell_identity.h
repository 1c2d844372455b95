// What makes two cells the same measurement: the contents of their programs, inputs and engines,
// and their processors. Names and paths are no part of it. Resuming, merging and comparing all
// ask here.
#pragma once

#include "runner/records/identity.h"

// The first thing in which two rows differ, in words such as "source hash"; NULL if there is none.
const char *cell_identity_difference(IdentityParts parts, const json_t *a, const json_t *b);

static inline bool cell_identity_equal(IdentityParts parts, const json_t *a, const json_t *b) {
    return !cell_identity_difference(parts, a, b);
}

// A new array of the row's values, which is equal for just those rows that do not differ.
json_t *cell_identity_values(IdentityParts parts, const json_t *row);
