// Derived files, found by name among those that make built and then in the user's cache. A name
// holds a hash of all that went into the file, so no entry goes stale.
#pragma once

#include <glib.h>
#include <stdbool.h>

// The entry's path, or NULL if there is none.
char *cache_find(const char *name);

// The folder that new entries go to: $VMDUEL_CACHE, else vmduel in the user's cache folder.
char *cache_folder(GError **error);

// Writes an entry whole or not at all, and gives its path.
char *cache_store(const char *name, const char *bytes, size_t size, GError **error);
