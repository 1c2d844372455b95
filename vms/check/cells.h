// Tests each handler of a direct VM against its pattern, on seeded random operands.
#pragma once

#include "vms/direct/direct.h"

enum { CELL_TRIALS = 12 };

// `guard` is as the module was built. The error names the first handler that differs.
bool cells_check(const Handlers *handlers, const DirectModule *module, bool guard, GError **error);
