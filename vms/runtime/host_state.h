// What the host knows of a running program.
#pragma once

#include "compiler/module/environment.h"
#include "vms/runtime/wasi.h"

typedef struct {
    const Environment *environment;
    const WasiFunction **functions; // by import; NULL for one that we do not have
    const Import *missing;          // the import behind TRAP_IMPORT
    Wasi wasi;
} Host;
