// Compiles generated C into a shared object, keeps it under a hash of all that went into it, and
// loads it.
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

typedef struct {
    const HostCompiler *compiler;
    const char *label;          // names the cached files, for whoever steps through them
    const char *const *sources; // C texts, NULL-terminated; each is compiled and cached on its own
    const char *const *flags;   // NULL-terminated
    const char *const *headers; // the shipped headers that they include, by path in the tree
    unsigned layout;            // picks the order of the objects, and the padding before them
} ModuleRecipe;

// Gives the path of the shared object: one that make built, else one in the user's cache, else a
// new one.
char *module_build(const ModuleRecipe *recipe, GError **error);

// Builds and loads it, and gives the address of `symbol`. It stays loaded.
void *module_load(const ModuleRecipe *recipe, const char *symbol, GError **error);
