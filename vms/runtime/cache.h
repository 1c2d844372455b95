// Derived files, found by name among those that make built and then in the user's cache. A name
// holds an MD5 hash of all that went into the file, so no entry goes stale. An entry that has been
// damaged counts as missing.
#pragma once

#include "vms/runtime/scratch.h"

#include <stdint.h>

// An entry's contents, or NULL.
GBytes *cache_read(const char *name);

// The path of an entry, for a compiler or a loader, or NULL. The file ends in a seal.
char *cache_find(const char *name);

// Adds entries to the user's cache: $VMDUEL_CACHE, else vmduel in the user's cache folder.
typedef struct CacheWriter CacheWriter;

// Waits for any other writer that is at the same `task`, so look again for what it may have made.
CacheWriter *cache_writer_new(const char *task, GError **error);
// Also brings the cache back within its bound.
void cache_writer_free(CacheWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CacheWriter, cache_writer_free)

// Where to make the files that entries come from.
const Scratch *cache_writer_scratch(const CacheWriter *writer);

// Adds an entry whole or not at all, and gives its path. Threads may share the writer.
char *cache_writer_put(const CacheWriter *writer, const char *name, const char *bytes, size_t size,
                       GError **error);

// The same with a writer of its own.
char *cache_store(const char *name, const char *bytes, size_t size, GError **error);

// Removes the entries that have gone longest unused until the rest take at most `bound` bytes.
// Those used since `spared_since`, a time as g_get_real_time() gives it, stay in any case.
void eviction_run(const char *folder, uint64_t bound, int64_t spared_since);
