// The handlers for direct dispatch as C.
#pragma once

#include "vms/direct/patterns.h"

// One of CELL_CHUNKS files, for the caller to free. They compile apart, or as one if joined.
char *direct_chunk_source(const Handlers *handlers, unsigned chunk, bool guard);
