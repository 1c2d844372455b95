// Tests each handler of a VM on seeded random operands. `guard` is as the VM was built, and the
// error names the first handler that differs.
#pragma once

#include "compiler/back/target.h"
#include "vms/direct/handlers.h"

enum { ROW_TRIALS = 48, CELL_TRIALS = 12 };

// Against its row's effect, or for direct dispatch against its pattern.
bool rows_check(const Target *target, VmEntry *vm, bool guard, GError **error);
bool cells_check(const Handlers *handlers, VmEntry *vm, const CellTable *table, bool guard,
                 GError **error);
