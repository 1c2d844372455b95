// Tests each row's generated handler against the row's effect, on seeded random operands.
#pragma once

#include "compiler/back/target.h"
#include "vms/generate/skeleton/abi.h"

enum { ROW_TRIALS = 48 };

// `guard` is as the VM was built. The error names the first row that differs.
bool rows_check(const Target *target, VmEntry *vm, bool guard, GError **error);
