// Finds the C compiler that builds libraries, and runs it.
#pragma once

#include "vms/runtime/scratch.h"

enum { HOST_COMPILER_OLDEST_CLANG = 19 }; // the first to have preserve_none

// A hash of a compiler's name and version, and of the architecture that we run on.
typedef struct {
    char text[33];
} CompilerIdentity;

typedef struct {
    char *name;    // as it is called: "clang-19"
    char *path;    // NULL if it is no longer installed
    char *version; // the first line of --version
    CompilerIdentity identity;
    int clang_major;
    bool is_clang;
    bool has_musttail, has_preserve_none;
} HostCompiler;

// Finds the named C compiler or, for NULL, the default: clang 19 or later if there is one, else
// cc. What it can do is probed once and cached on disk. The result lives until the process ends.
const HostCompiler *host_compiler_find(const char *name, GError **error);

// Notes that this compiler has built VMs in advance.
bool host_compiler_record(const HostCompiler *compiler, GError **error);

// The compiler so noted, or NULL. If it has been upgraded or removed since, it has no path, and
// serves only to find what it built.
const HostCompiler *host_compiler_recorded(void);

// Fails, with the reason, if it has no path.
bool host_compiler_check_installed(const HostCompiler *compiler, GError **error);

// Runs it with these arguments, and gives its output. If it fails, the error holds its messages.
char *host_compiler_run(const HostCompiler *compiler, const Scratch *scratch,
                        const char *const *arguments, GError **error);
