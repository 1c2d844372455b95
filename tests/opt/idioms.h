// Random programs made of the idioms that passes look for: counted loops, chains of cases, flags,
// rows of arrays, statics beside arrays that may overrun them, and small recursive functions.
#pragma once

#include <stdint.h>

// It always ends, and needs 512 bytes of memory. The result is the caller's to free.
char *random_idioms(uint32_t seed);
