// Says what an ISA lacks beyond the core, and what would supply it.
#pragma once

#include "compiler/back/target.h"

// "no way to do ...; add a row such as ...", for the caller to free.
char *needs_describe(const Isa *isa, Op op);

// The same for an instruction that no row reaches far enough for, and for a pool that is too large.
char *needs_describe_reach(const Routine *routine, const Instruction *instruction);
char *needs_describe_pool(const Routine *routine);

// Sets an ERROR_BEYOND_ISA from one of those, and gives false.
bool needs_refuse(const Routine *routine, const char *need, GError **error);

// A phrase for the caller to free: where the ISA's limits are below vmduel's own.
char *needs_list_limits(const Target *target);

// Both give a phrase for the caller to free: the operations that it can neither do nor rewrite, and
// the constructs that the compiler writes out for it in other instructions.
char *needs_summarise(const Target *target);
char *needs_list_rewritten(const Target *target);
