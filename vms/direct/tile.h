// The second stage of loading: covers the micros with the handlers that run them most cheaply.
#pragma once

#include "vms/direct/patterns.h"

// The first cell of the best way to run the micros from some point to the end.
typedef struct {
    uint32_t cost; // of all that way
    uint32_t handler;
    uint32_t length;
} Tile;

// Gives a tile for each micro, for the caller to free. The cover is the first tile, the one that
// follows its last micro, and so on.
Tile *tiles_choose(const Micro *micros, uint32_t count, const Handlers *handlers);
