// Compiles generated C into a shared object, keeps it under a hash of all that went into it, and
// loads it.
#pragma once

#include "vms/runtime/host_compiler.h"

typedef struct {
    const HostCompiler *compiler;
    const char *label;          // names the cached files, for whoever steps through them
    const char *const *sources; // C texts, NULL-terminated; each is compiled and cached on its own
    const char *const *flags;   // NULL-terminated
    const char *const *headers; // the shipped headers that they include, by path in the tree
    unsigned layout;            // picks the order of the objects, and the padding before them

    // For C that is too long to make on every start. If this is set, each of `sources` only says
    // what its C would be made from, and this makes the C, for the caller to free. Threads share
    // it.
    char *(*write_source)(unsigned index, const void *context);
    const void *context;
} ModuleRecipe;

// Gives the path of the shared object: one that make built, else one in the user's cache, else a
// new one.
char *module_build(const ModuleRecipe *recipe, GError **error);

// Builds and loads it, and gives the address of `symbol`. It stays loaded.
void *module_load(const ModuleRecipe *recipe, const char *symbol, GError **error);

// Loads a shared object and gives the address of `symbol`. `handle` is for dlclose(), or NULL.
void *module_open(const char *path, const char *symbol, void **handle, GError **error);
