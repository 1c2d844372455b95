// Finds the fused rows that fill an ISA's free opcodes.
#pragma once

#include "vms/mine/training.h"

bool mine_has_room(const Isa *isa);

// Gives the rows for an ISA that has none yet, as lines of a description, best first, and a NUL.
Derivation mine_rows;

// The same, from the cache if they are there.
GBytes *mine_rows_cached(const Isa *isa, const Training *training, GError **error);

typedef struct {
    unsigned opcodes;
    char row[]; // a line of a description
} Suggestion;

// Up to `most` Suggestions, best first, that suit just the training programs, and that go beyond
// the fused rows of `present`. That is the same ISA, with any mined rows that it has.
GPtrArray *mine_suggestions(const Isa *isa, const Isa *present, const Training *training,
                            unsigned most, GError **error);
