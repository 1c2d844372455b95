// The overflow check of engines whose guest calls are C calls. sandbox_run() runs its body on a
// large stack of its own, so such an engine only has to check once in each guest call. Generated C
// includes this file.
#pragma once

#include "vms/runtime/guest.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HOST_STACK_SANITIZED 1
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) && !defined(HOST_STACK_SANITIZED)
#define HOST_STACK_SANITIZED 1
#endif

// The room above the limit. AddressSanitizer's frames are several times as large.
#ifdef HOST_STACK_SANITIZED
#define HOST_STACK_SIZE ((uintptr_t)512 << 20)
#else
#define HOST_STACK_SIZE ((uintptr_t)128 << 20)
#endif

// The room below the limit: what may be used between one check and the next.
#define HOST_STACK_MARGIN ((uintptr_t)16 << 20)

static inline __attribute__((always_inline, unused)) void host_stack_overflow(Guest *guest) {
#ifdef HOST_STACK_SANITIZED
    // Before a call that is known not to return, AddressSanitizer complains of a deep stack.
    void (*volatile trap)(Guest *, Trap) = guest->trap;
    trap(guest, TRAP_STACK);
#else
    guest->trap(guest, TRAP_STACK);
#endif
}

static inline __attribute__((always_inline, unused)) void host_stack_check(Guest *guest) {
    if (__builtin_expect((uintptr_t)__builtin_frame_address(0) < guest->host_stack_limit, 0))
        host_stack_overflow(guest);
}
