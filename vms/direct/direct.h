// An engine's VM for direct dispatch: its handlers, and the module that holds them.
#pragma once

#include "vms/direct/load.h"
#include "vms/engine/engine.h"

typedef struct {
    VmEntry *run;
    const CellTable *table;
} DirectModule;

typedef struct DirectVm {
    GBytes *shapes;
    Handlers *handlers;
    DirectModule modules[ENGINE_LAYOUTS];
} DirectVm;

DirectVm *direct_new(const Engine *engine, GError **error);
void direct_free(DirectVm *vm);

// Gives the paths of these layouts, as library_build() does.
GStrv direct_build(const Engine *engine, const unsigned *layouts, unsigned count, GError **error);

// Builds one if need be, and loads it.
const DirectModule *direct_module(const Engine *engine, unsigned layout, GError **error);

// All its C, for the caller to free.
char *direct_source(const Engine *engine);
