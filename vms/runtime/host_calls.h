// Answers a guest's `host(n)`: the calls of compiler/ops/host.h, and a module's imports.
#pragma once

#include "compiler/ops/host.h"
#include "vms/runtime/host_state.h"
#include "vms/runtime/wasi_functions.h"

// NULL if we have no function of that name and type.
static const WasiFunction *host_find(const Import *import) {
    const WasiFunction *found = wasi_find(import);
    return found && strcmp(found->type, import->type) == 0 ? found : NULL;
}

// `functions` has room for each import.
static void host_link(Host *host, const Environment *environment, const WasiFunction **functions) {
    host->environment = environment;
    host->functions = functions;
    for (uint32_t i = 0; i < environment->import_count; i++)
        functions[i] = host_find(&environment->imports[i]);
}

static void copy_data(const Environment *environment, Guest *guest, Value to, uint32_t from,
                      uint32_t count) {
    uint8_t *destination = guest_span(guest, to, count);
    if ((uint64_t)from + count > environment->passive_size)
        guest->trap(guest, TRAP_MEMORY);
    if (count > 0)
        memcpy(destination, environment->passive_data + from, count);
}

static Value call_import(Host *host, Guest *guest, uint32_t index) {
    bool exists = index < host->environment->import_count;
    const Import *import = exists ? &host->environment->imports[index] : NULL;
    if (!exists || !host->functions[index]) {
        host->missing = import;
        guest->trap(guest, TRAP_IMPORT);
    }
    Watcher *watcher = host->wasi.watcher;
    if (watcher)
        watcher->on_call(watcher, index);
    Value result = wasi_call(&host->wasi, guest, host->functions[index], import);
    if (watcher)
        watcher->on_return(watcher, VALUE_AS_I32(result));
    return result;
}

static Value host_answer(Host *host, Guest *guest, uint32_t call) {
    Value a = guest->globals[0], b = guest->globals[1], c = guest->globals[2];
    switch (call) {
    case HOST_COPY: return ordered_MEMORY_COPY(guest, guest->memory, guest->memory_size, a, b, c);
    case HOST_FILL: return ordered_MEMORY_FILL(guest, guest->memory, guest->memory_size, a, b, c);
    case HOST_COPY_DATA:
        copy_data(host->environment, guest, a, VALUE_AS_I32(b), VALUE_AS_I32(c));
        return 0;
    default: return call_import(host, guest, call - HOST_FIRST_IMPORT);
    }
}
