// Turns verified bytecode into cells, in three stages: analyse, tile and emit. It makes no machine
// code, and copies none.
#pragma once

#include "vms/direct/handlers.h"
#include "vms/trace/trace.h"

// Gives an image of the cells, which has no addresses yet and so can be kept. Unless `points` is
// NULL, each cell comes after one that notes the dispatch, each branch leads to its target by way
// of another, and each of those is added to it.
GBytes *cells_make(const Bytecode *bytecode, bool fuse, const Handlers *handlers, GArray *points);

// Gives the cells that an image stands for, and takes the image. Execution starts at the first.
GBytes *cells_link(GBytes *image, const CellTable *table);
