// How the host calls a generated VM.
#pragma once

#include "vms/runtime/guest.h"

// Where an instrumented VM notes the low 32 bits of each address that it dispatches from.
typedef struct VmProbe VmProbe;
struct VmProbe {
    uint32_t *volatile next;
    uint32_t *end;
    void (*drain)(VmProbe *probe);
};

static inline __attribute__((always_inline, unused)) void vm_probe_note(VmProbe *probe,
                                                                        const void *pc) {
    if (__builtin_expect(probe->next == probe->end, 0))
        probe->drain(probe);
    uint32_t *next = probe->next;
    *next = (uint32_t)(uintptr_t)pc;
    probe->next = next + 1;
}

// Frames grow up from the start of the guest's stack, and return records down from its end, where
// no row can reach them. A call needs this much between the two, which is room for any frame.
enum { VM_FRAME_ROOM = (1 << 18) + 1024 };

typedef struct {
    const uint8_t *pc;
    uint32_t *fp;
} VmReturn;

#define VM_ENTRY_NAME "vm_run"
typedef void VmEntry(Guest *guest, const uint8_t *entry, VmProbe *probe);
