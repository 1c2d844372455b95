// The set of handlers for direct dispatch, which is fixed before any program is seen.
#pragma once

#include "vms/direct/pattern.h"

// It holds no pointer, so its bytes can be cached, and are ready for use as they are read.
typedef struct Handlers Handlers;

// Gives the bytes of a set: the generic handlers, and those of an array of Pattern.
GBytes *handlers_new(const GArray *patterns);

uint32_t handlers_count(const Handlers *handlers);
Pattern handlers_pattern(const Handlers *handlers, uint32_t handler);

// The patterns form a trie. Nodes are found form by form from node 0, and a step that leads nowhere
// gives 0.
uint32_t handlers_step(const Handlers *handlers, uint32_t node, Form form);

#define HANDLER_NONE UINT32_MAX
uint32_t handlers_at(const Handlers *handlers, uint32_t node);

static inline uint32_t handlers_find_single(const Handlers *handlers, Form form) {
    return handlers_at(handlers, handlers_step(handlers, 0, form));
}

uint32_t handlers_chunk_size(const Handlers *handlers);

// If not, the chunk is the same however memory is checked. Such handlers come first.
bool handlers_chunk_has_access(const Handlers *handlers, unsigned chunk);

// Their C in CELL_CHUNKS files: one of them, for the caller to free. They compile apart, or as one
// if joined.
char *handlers_source(const Handlers *handlers, unsigned chunk, bool guard);
