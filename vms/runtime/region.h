// Usable pages between inaccessible ones.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint8_t *start, *end;
    uint8_t *mapping;
    size_t mapping_size;
} Region;

// Maps `size` bytes that end on a page boundary; `reach` bytes from their start are reserved.
// `purpose` is for the message.
bool region_map(Region *region, uint64_t size, uint64_t reach, const char *purpose, GError **error);
void region_unmap(Region *region);
