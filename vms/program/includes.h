// The files that a C source reads, as `clang -M` lists them: by #include, #embed or __has_include.
#pragma once

#include "compiler/module/source.h"
#include "vms/program/toolchain.h"

// The names in a rule for make, whose target is one word.
GStrv includes_parse(const char *rule);

// Where a compiler that works in `folder` finds that name. The caller frees the result.
char *includes_locate(const char *folder, const char *name);

// Fails unless the file is the toolchain's, one of the Packages', or one that `reach` could load.
bool includes_check(const Toolchain *toolchain, const GPtrArray *packages, const Sources *reach,
                    const char *folder, const char *name, GError **error);
