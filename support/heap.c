#include "support/heap.h"

#include <malloc.h>

void heap_keep_large_blocks(void) {
#ifdef M_MMAP_THRESHOLD
    enum { LARGEST_KEPT = 32 << 20, MOST_SPARE = 256 << 20 }; // glibc allows no larger block
    mallopt(M_MMAP_THRESHOLD, LARGEST_KEPT);
    mallopt(M_TRIM_THRESHOLD, MOST_SPARE);
#endif
}
