// Tests each handler of a direct VM against its pattern, on seeded random operands.
#pragma once

#include "vms/direct/patterns.h"

enum { CELL_TRIALS = 12 };

// `guard` is as the library was built. The error names the first handler that differs.
bool cells_check(const Handlers *handlers, VmEntry *vm, const CellTable *table, bool guard,
                 GError **error);
