// Answers a guest's `host(n)`: the calls of compiler/ops/host.h, and a module's imports.
#pragma once

#include "compiler/module/module.h"
#include "compiler/ops/host.h"
#include "vms/runtime/guest.h"

typedef struct {
    const Environment *environment;
} Host;

void host_reset(Host *host, const Environment *environment);
Value host_call(Host *host, Guest *guest, uint32_t call);
