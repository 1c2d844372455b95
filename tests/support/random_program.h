// Random programs that always end, rich in what optimisers and code generators get wrong.
#pragma once

#include <stdint.h>

// The same text for the same seed on every host. Its comments give its input and memory size, as a
// conformance program's do. The result is the caller's to free.
char *random_program(uint32_t seed);
