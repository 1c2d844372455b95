// Finds the fused rows that fill an ISA's free opcodes.
#pragma once

#include "vms/mine/training.h"

bool mine_has_room(const Isa *isa);

// Gives the rows for an ISA that has none yet, as lines of a description, best first, and a NUL.
Derivation mine_rows;

// The same, from the cache if they are there.
GBytes *mine_rows_cached(const Isa *isa, const Training *training, GError **error);
