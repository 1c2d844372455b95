// Answers a guest's `host(n)`: the calls of compiler/ops/host.h, and a module's imports.
#pragma once

#include "vms/runtime/wasi.h"

typedef struct {
    const Environment *environment;
    const WasiFunction **functions; // by import; NULL for one that we do not have
    const Import *missing;          // the import behind TRAP_IMPORT
    Wasi wasi;
} Host;

// `name` is the program's first argument.
void host_reset(Host *host, const Module *module, const char *name, bool is_repeatable);
void host_clear(Host *host);

Value host_call(Host *host, Guest *guest, uint32_t call);

// Appends to a trap's name what the host knows of it, in one line that is safe on a terminal.
void host_describe(const Host *host, Trap trap, GString *text);
