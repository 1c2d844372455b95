// Names the cache entries of a module by all that goes into them, and by nothing else: not by
// where the tree lies.
#pragma once

#include "vms/runtime/module.h"

typedef struct {
    char *module;   // the shared object's entry
    char *settings; // a hash of the compiler, the flags and the headers
    GStrv sources;  // the entry of each source, without ".c" or ".o"
} ModuleKey;

bool module_key_init(ModuleKey *key, const ModuleRecipe *recipe, GError **error);
void module_key_clear(ModuleKey *key);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ModuleKey, module_key_clear)

// The entry of one more source, compiled as the recipe's are.
char *module_key_source(const ModuleKey *key, const char *label, const char *source);
