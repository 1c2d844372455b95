// Names the cache entries of a library by all that goes into them, and by nothing else: not by
// where the tree lies.
#pragma once

#include "vms/runtime/library.h"

typedef struct {
    char *library; // what the entries of its layouts begin with
    GStrv sources; // the entry of each source, without its suffix
} LibraryKey;

bool library_key_init(LibraryKey *key, const LibraryRecipe *recipe, GError **error);
void library_key_clear(LibraryKey *key);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LibraryKey, library_key_clear)

// The entry of one layout's shared object.
char *library_key_layout(const LibraryKey *key, unsigned layout);
