// Compiles and links a C program for WASI, and caches the module under all that went into it.
#pragma once

#include "vms/program/program.h"
#include "vms/program/toolchain.h"

// Of the files that are not the toolchain's or the Packages', it uses only what `reach` could load.
// If clang fails, the error is an ERROR_LOCATED with its messages. If it runs and succeeds,
// `warnings` gets them.
GBytes *c_build(const Toolchain *toolchain, const ProgramRecipe *recipe, const GPtrArray *packages,
                const Sources *reach, char **warnings, GError **error);
