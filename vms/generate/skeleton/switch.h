// Dispatch through one switch, and so through one indirect jump.
#pragma once

#include "vms/generate/skeleton/handler.h"

#define DISPATCH() continue
#define HANDLER(name, first, last) case first ... last:

// The verifier has ruled out free opcodes, so the switch needs no range check.
#define VM_BEGIN                                                                                   \
    VM_EXPORT void vm_run(Guest *guest, const uint8_t *entry, VmProbe *probe) {                    \
        VM_STATE                                                                                   \
        for (;;) {                                                                                 \
            PROBE();                                                                               \
            switch (HANDLER_NUMBER()) {

#define VM_END                                                                                     \
    default: __builtin_unreachable();                                                              \
        }                                                                                          \
        }                                                                                          \
        }
