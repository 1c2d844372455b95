// Finds the C compiler that builds modules, and runs it.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *name; // as it is called: "clang-19"
    char *path;
    char *version; // the first line of --version
    bool is_clang;
    bool has_musttail, has_preserve_none;
} HostCompiler;

// Finds the named C compiler or, for NULL, the default: clang 19 or later if there is one, else
// cc. What it can do is probed once and cached on disk. The result lives until the process ends.
const HostCompiler *host_compiler_find(const char *name, GError **error);

// Runs it with these arguments, and gives its output. If it fails, the error holds its messages.
char *host_compiler_run(const HostCompiler *compiler, const char *const *arguments, GError **error);
