// How the C library's heap treats large blocks.
#pragma once

// From now on, freed blocks are kept for reuse. The library would give each large one back to the
// kernel, and every pass over a large function would pay again for the pages of its tables.
void heap_keep_large_blocks(void);
