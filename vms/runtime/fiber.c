#include "vms/runtime/fiber.h"

#include "vms/runtime/host_stack.h"

#include <stdlib.h>

#ifdef HOST_STACK_SANITIZED
#include <sanitizer/asan_interface.h>
#define IF_SANITIZED(...) __VA_ARGS__
#else
#define IF_SANITIZED(...)
#endif

static _Thread_local Fiber *current;

Fiber *fiber_current(void) {
    return current;
}

__attribute__((no_sanitize_address)) void fiber_leave(Fiber *fiber) {
#ifdef HOST_STACK_SANITIZED
    // The abandoned frames never clear their red zones.
    uint8_t *deepest = __builtin_frame_address(0);
    __asan_unpoison_memory_region(deepest, fiber->stack + fiber->stack_size - deepest);
    __sanitizer_start_switch_fiber(NULL, fiber->outside_stack, fiber->outside_stack_size);
#endif
    current = NULL;
    setcontext(&fiber->outside);
    abort();
}

static void enter(void) {
    Fiber *fiber = current;
    IF_SANITIZED(
        __sanitizer_finish_switch_fiber(NULL, &fiber->outside_stack, &fiber->outside_stack_size));
    fiber->body(fiber->context);
    fiber_leave(fiber);
}

void fiber_run(Fiber *fiber, void (*body)(void *context), void *context) {
    fiber->body = body;
    fiber->context = context;
    getcontext(&fiber->inside);
    fiber->inside.uc_stack = (stack_t){.ss_sp = fiber->stack, .ss_size = fiber->stack_size};
    fiber->inside.uc_link = NULL;
    makecontext(&fiber->inside, enter, 0);

    // This is swapcontext(), which AddressSanitizer would greet with a warning.
    IF_SANITIZED(void *fake_stack = NULL);
    current = fiber;
    getcontext(&fiber->outside);
    if (current) {
        IF_SANITIZED(__sanitizer_start_switch_fiber(&fake_stack, fiber->stack, fiber->stack_size));
        setcontext(&fiber->inside);
    }
    IF_SANITIZED(__sanitizer_finish_switch_fiber(fake_stack, NULL, NULL));
}
