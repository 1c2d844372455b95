// Names the cache entries of a module by all that goes into them, and by nothing else: not by
// where the tree lies.
#pragma once

#include "vms/runtime/module.h"

typedef struct {
    char *module;  // what the entries of its layouts begin with
    GStrv sources; // the entry of each source, without its suffix
} ModuleKey;

bool module_key_init(ModuleKey *key, const ModuleRecipe *recipe, GError **error);
void module_key_clear(ModuleKey *key);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ModuleKey, module_key_clear)

// The entry of one layout's shared object.
char *module_key_layout(const ModuleKey *key, unsigned layout);
