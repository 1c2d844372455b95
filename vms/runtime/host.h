// The host of a guest that runs in this process: host_calls.h on Linux's clocks and streams.
#pragma once

#include "compiler/module/module.h"
#include "vms/runtime/host_state.h"

// `name` is the program's first argument. A repeatable run has made-up clocks and random bytes, and
// its standard error is kept, not written.
void host_reset(Host *host, const Module *module, const char *name, bool is_repeatable);
void host_clear(Host *host);

Value host_call(Host *host, Guest *guest, uint32_t call);

// Appends to a trap's name what the host knows of it, in one line that is safe on a terminal.
void host_describe(const Host *host, Trap trap, GString *text);

// Whether we have a function of the import's name and type.
bool host_has(const Import *import);

// The trap that calling the import is, as a line for the caller to free; NULL if we have it.
char *host_describe_missing(const Import *import);
