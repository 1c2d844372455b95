// WASI's first preview, for a host that has three streams and no files. docs/own-program.md says
// what each call answers. Emitted C includes WASI's files, so they need only ISO C's library.
#pragma once

#include "vms/runtime/guest.h"
#include "vms/runtime/watcher.h"

#include <stdbool.h>

enum { WASI_INPUT, WASI_OUTPUT, WASI_ERRORS, WASI_STREAMS };
enum { WASI_WALL_CLOCK, WASI_STEADY_CLOCK, WASI_PROCESS_CLOCK, WASI_THREAD_CLOCK, WASI_CLOCKS };
enum { WASI_KEPT_ERRORS = 1024 };

// The world outside. With every function NULL, all runs of a program are the same.
typedef struct {
    // In nanoseconds. Without `now`, time is made up, and the other two are never called.
    uint64_t (*now)(unsigned clock);
    uint64_t (*resolution)(unsigned clock);
    void (*sleep)(uint64_t nanoseconds);
    // Without this the bytes are made up.
    bool (*random)(uint8_t *bytes, size_t size);
    // Without this the standard error is kept, not written.
    bool (*write_error)(Guest *guest, const uint8_t *bytes, size_t size);
} WasiSystem;

// All that a program can learn from the host or change in it.
typedef struct {
    const char *name;
    const char *const *arguments; // those after the name; NULL for none
    WasiSystem system;
    Watcher *watcher; // or NULL

    uint32_t exit_status;
    uint8_t closed;                // a bit for each descriptor
    uint8_t streams[WASI_STREAMS]; // by descriptor
    uint64_t worked_ns, slept_ns;  // the made-up time
    uint64_t random;               // the generator's state
    char errors[WASI_KEPT_ERRORS]; // the end of the standard error
    size_t error_size;
} Wasi;

typedef struct WasiFunction WasiFunction;

static inline void wasi_reset(Wasi *wasi, const char *name, const char *const *arguments,
                              WasiSystem system) {
    *wasi = (Wasi){.name = name,
                   .arguments = arguments,
                   .system = system,
                   .streams = {WASI_INPUT, WASI_OUTPUT, WASI_ERRORS}};
}
