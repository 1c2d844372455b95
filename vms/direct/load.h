// Turns verified bytecode into cells, in three stages: analyse, tile and emit. It makes no machine
// code, and copies none.
#pragma once

#include "vms/direct/patterns.h"

// What a probe stands for: a cell, or one of a cell's branches being taken.
typedef struct {
    uint32_t offset;
    uint32_t handler;
    uint32_t instruction; // the cell's first, or the branch
    Role role;
    uint8_t branches; // in the cell
    uint8_t exit;     // 0 for a cell; else which of its branches this is, from 1
} CellNote;

typedef struct {
    uint8_t *bytes; // execution starts at the first
    size_t size;
    GArray *notes; // only with probes
} Cells;

// With `probes`, each cell comes after one that notes the dispatch, and each branch leads to its
// target by way of another.
Cells cells_load(const Bytecode *bytecode, bool fuse, const Handlers *handlers,
                 const CellTable *table, bool probes);
void cells_clear(Cells *cells);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cells, cells_clear)
