// Runs a function on a stack of its own, which can be abandoned from any depth.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

typedef struct {
    uint8_t *stack;
    size_t stack_size;

    // The rest is fiber_run()'s.
    void (*body)(void *context);
    void *context;
    ucontext_t inside, outside;
    const void *outside_stack;
    size_t outside_stack_size;
} Fiber;

// Returns when `body` does, or calls fiber_leave().
void fiber_run(Fiber *fiber, void (*body)(void *context), void *context);

// A handler of a synchronous signal may call this too: the signal mask is restored.
_Noreturn void fiber_leave(Fiber *fiber);

// The fiber that this thread is running, or NULL.
Fiber *fiber_current(void);
