// Dispatch by computed goto: each handler ends in an indirect jump of its own.
#pragma once

#include "vms/generate/skeleton/handler.h"

#define DISPATCH() goto *handlers[HANDLER_NUMBER()]
#define HANDLER(name, first, last)                                                                 \
    name:
#define HANDLER_ADDRESS(name, first, last) [first... last] = &&name,

#define VM_BEGIN                                                                                   \
    VM_EXPORT void vm_run(Guest *guest, const uint8_t *entry, VmProbe *probe) {                    \
        static const void *const handlers[] = {ROWS(HANDLER_ADDRESS)};                             \
        VM_STATE                                                                                   \
        DISPATCH();

#define VM_END }
