// Finds what turns C into WebAssembly: clang, its linker, and wasi-libc.
#pragma once

#include "vms/runtime/host_compiler.h"

typedef struct {
    const HostCompiler *clang;
    GStrv compile_flags, link_flags; // the second go after the objects
    GStrv header_folders;            // clang's own and wasi-libc's
    char *identity;                  // changes with any part that is not a header
} Toolchain;

// The error names what is missing, and the packages that have it. The result lives until the
// process ends.
const Toolchain *toolchain_find(GError **error);
