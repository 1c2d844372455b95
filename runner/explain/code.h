// Lists bytecode beside its source: one engine's in full, or several side by side.
#pragma once

#include "runner/explain/explanation.h"

// Every explanation has bytecode. `only` names the one function to show, or is NULL for all.
void code_print(const Explanation *const *explanations, unsigned count, const char *only);
