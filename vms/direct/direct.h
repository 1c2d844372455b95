// An ISA's VM for direct dispatch: its handlers, and the library that holds them.
#pragma once

#include "compiler/back/target.h"
#include "vms/direct/load.h"
#include "vms/mine/training.h"

typedef struct {
    const Isa *isa;
    char *origin; // a hash of all that decides the handlers
    Handlers *handlers;
} DirectVm;

// `fuse` says whether a cell may hold several operations.
DirectVm *direct_new(const Target *target, const Training *training, bool fuse, GError **error);
void direct_free(void *direct);

// Gives the paths of these layouts, as library_build() does.
GStrv direct_build(const DirectVm *vm, const VmOptions *options, const unsigned *layouts,
                   unsigned count, GError **error);

// All its C, for the caller to free.
char *direct_source(const DirectVm *vm, const VmOptions *options);

typedef struct {
    VmEntry *run;
    const CellTable *table;
} DirectLibrary, DirectModule;

// The table in one of those layouts, once library_open() has loaded it.
const CellTable *direct_table(void *library);
