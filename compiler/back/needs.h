// Says what an ISA lacks beyond the core, and what would supply it.
#pragma once

#include "compiler/back/target.h"

// "no way to do ...; add a row such as ...", for the caller to free.
char *needs_describe(const Isa *isa, Op op);

// Both give a phrase for the caller to free: the operations that it can neither do nor rewrite, and
// the constructs that the compiler writes out for it in other instructions.
char *needs_summarise(const Target *target);
char *needs_list_rewritten(const Target *target);
