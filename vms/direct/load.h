// Turns verified bytecode into cells, in three stages: analyse, tile and emit. It makes no machine
// code, and copies none.
#pragma once

#include "compiler/back/target.h"
#include "vms/direct/patterns.h"
#include "vms/mine/training.h"
#include "vms/trace/trace.h"

// Execution starts at the first cell. Unless `points` is NULL, each cell comes after one that notes
// the dispatch, each branch leads to its target by way of another, and each of those is added to
// it.
GBytes *cells_load(const Bytecode *bytecode, bool fuse, const Handlers *handlers,
                   const CellTable *table, GArray *points);

// The first cell of the best way to run the micros from some point to the end.
typedef struct {
    uint32_t cost; // of all that way
    uint32_t handler;
    uint32_t length;
} Tile;

// Gives a tile for each micro, for the caller to free. The cover is the first tile, the one that
// follows its last micro, and so on.
Tile *tiles_choose(const Micro *micros, uint32_t count, const Handlers *handlers);

// The shapes that get handlers, as an array of Pattern, best first, from the cache if it is there.
GBytes *shapes_mine(const Target *target, const Training *training, bool fuse, GError **error);
