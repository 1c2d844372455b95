// Cells before they are linked.
//
//     | cells | where each address in them lies, in 4 bytes | the size of the cells, in 4 bytes |
//
// In place of an address there is an ImageAddress.
#pragma once

#include <stdint.h>

typedef struct {
    enum { IMAGE_CELL, IMAGE_HANDLER, IMAGE_HALT, IMAGE_PROBE } kind;
    uint32_t number; // a cell's offset, or a handler
} ImageAddress;

_Static_assert(sizeof(ImageAddress) == sizeof(void *), "it stands in for an address");
