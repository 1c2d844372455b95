// The reference engine: it walks the AST.
#pragma once

#include "vms/kind/kind.h"

// Fills in the executable's state, run and free_state.
bool tree_prepare(Executable *executable, const CompileOptions *options, GError **error);
