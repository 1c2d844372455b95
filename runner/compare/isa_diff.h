// What an edit did to an ISA.
#pragma once

#include "runner/compare/matching.h"

// A setting or a row that was added, removed or changed.
typedef struct {
    const char *change, *sort; // as in docs/compare.md
    const char *name;
    const char *side[SIDES]; // its definition; NULL where the ISA lacks it
} IsaLine;

typedef struct {
    const char *summary;
    GPtrArray *lines; // of IsaLine
} IsaDiff;

IsaDiff *isa_diff_new(const IsaRecord *before, const IsaRecord *after);
void isa_diff_free(IsaDiff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IsaDiff, isa_diff_free)

// The index of the ISA's first mined row; those before it are the ones that its description lists.
size_t isa_first_mined_row(const IsaRecord *isa);

// Remembers ISAs and their differences for the next pair of runs. It reads in the caller's
// transaction.
typedef struct {
    Store *store;
    GHashTable *isas, *diffs; // by an interned hash, and by two
} IsaCache;

IsaCache isa_cache_of(Store *store);
void isa_cache_clear(IsaCache *cache);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IsaCache, isa_cache_clear)

// Engines that differ only in their options share one edit.
typedef struct {
    GPtrArray *engines; // their labels
    const IsaDiff *diff;
} IsaEdit;

// A new array with an IsaEdit for each ISA that differs between the runs.
GPtrArray *isa_edits(const RunMatch *runs, IsaCache *cache);
