// Says what an ISA lacks beyond the core, and what would supply it.
#pragma once

#include "compiler/back/target.h"

// "no way to do ...; add a row such as ...", for the caller to free.
char *needs_describe(const Isa *isa, Op op);

// The operations that it can neither do nor rewrite, by name; empty if there are none.
GStrv needs_list(const Target *target);
