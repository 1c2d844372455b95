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

// A value model may make a slot more than its bits.
#ifndef VM_SLOT
#define VM_SLOT Value
#endif

// Frames grow up from the start of the guest's stack, and return records down from its end, where
// no row can reach them. A call needs this much between the two, which is room for any frame.
// A VM that runs only one program may define VM_FRAME_SLOTS as the size of its largest.
#ifndef VM_FRAME_SLOTS
#define VM_FRAME_SLOTS 65536
#endif
enum { VM_FRAME_ROOM = sizeof(VM_SLOT) * VM_FRAME_SLOTS + 1024 };

typedef struct {
    const uint8_t *pc;
    VM_SLOT *fp;
} VmReturn;

// What a call does in every dispatch style. A return takes `fp` from the record, and pops its `pc`.
#define VM_PUSH_FRAME(return_address, frame)                                                       \
    *--rp = (VmReturn){return_address, fp};                                                        \
    fp = (frame);                                                                                  \
    if (GUEST_RARELY((char *)fp + VM_FRAME_ROOM > (char *)rp))                                     \
        guest->trap(guest, TRAP_STACK);

// A coroutine's resume point is the low half of an address, so that it fits a slot. The high half
// is that of any address nearby.
#define VM_POINT(address) ((uint32_t)(uintptr_t)(address))
#define VM_RESUME(point) GO(pc + (int32_t)((point) - VM_POINT(pc)))

#define VM_EXPORT __attribute__((visibility("default")))
#define VM_ENTRY_NAME "vm_run"
typedef void VmEntry(Guest *guest, const uint8_t *entry, VmProbe *probe);
