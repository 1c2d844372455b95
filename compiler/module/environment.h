// The part of a module that its host needs as it runs. Emitted C includes this file, so it needs
// nothing but the compiler's own headers.
#pragma once

#include "compiler/ops/value.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *module, *name;
    // Its parameters' types, a colon and its results', a letter for each: i and I for integers of
    // 32 and 64 bits, f and F for floats.
    const char *type;
} Import;

// What a program has beside its code, its image and the streams. VMC has none of it.
typedef struct {
    // A paged memory starts at `initial_pages`, and may grow to `most_pages`. Any other has its
    // whole size from the start.
    bool is_paged;
    uint32_t initial_pages, most_pages;
    const Value *globals; // their first values; those of host.h come first
    uint32_t global_count;
    uint32_t table_start, table_size; // among the globals; each holds a callable's number, or 0
    const uint32_t *signatures;       // of each callable, as in the IR; the first is never read
    uint32_t callable_count;
    const uint8_t *passive_data;
    size_t passive_size;
    const Import *imports; // import i is the host's call HOST_FIRST_IMPORT + i
    uint32_t import_count;
} Environment;
