// Finds the fused rows that fill an ISA's free opcodes.
#pragma once

#include "vms/engine/engine.h"

bool mine_has_room(const Isa *isa);

// The engine's ISA has no mined rows yet. Gives them as lines of a description, best first, for
// the caller to free. The compiler only builds the VM that counts, and has no say in the result.
char *mine_rows(const Engine *engine, GError **error);

// The same, with the NUL that ends them, from the cache if they are there.
GBytes *mine_rows_cached(const Engine *engine, GError **error);
