// Names compiled functions for perf.
#pragma once

#include <llvm-c/Core.h>
#include <stdio.h>

// Writes a line for each function of `object`, which was loaded with `entry_name` at `entry`.
void perf_map_write(FILE *map, LLVMMemoryBufferRef object, const char *entry_name, uint64_t entry);
