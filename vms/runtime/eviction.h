// Keeps the cache within its bound. The folder may hold a user's files too, and those stay.
#pragma once

#include <stdint.h>

// Removes the entries that have gone longest unused until the rest take at most `bound` bytes.
// Those used since `spared_since`, a time as g_get_real_time() gives it, stay in any case.
void eviction_run(const char *folder, uint64_t bound, int64_t spared_since);
