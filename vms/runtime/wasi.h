// WASI's first preview, for a host that has three streams and no files. docs/own-program.md says
// what each call answers.
#pragma once

#include "compiler/module/module.h"
#include "vms/runtime/guest.h"
#include "vms/runtime/watcher.h"

enum { WASI_STREAMS = 3, WASI_KEPT_ERRORS = 1024 };

// All that a program can learn from the host or change in it.
typedef struct {
    const char *name;
    const char *const *arguments; // those after the name; NULL for none
    // Clocks and random bytes are then made up, and the standard error is kept, not written.
    bool is_repeatable;
    Watcher *watcher; // or NULL

    uint32_t exit_status;
    uint8_t closed;                // a bit for each descriptor
    uint8_t streams[WASI_STREAMS]; // by descriptor
    uint64_t worked_ns, slept_ns;  // the made-up time
    uint64_t random;               // the generator's state
    char errors[WASI_KEPT_ERRORS]; // the end of the standard error
    size_t error_size;
} Wasi;

void wasi_reset(Wasi *wasi, const char *name, const char *const *arguments, bool is_repeatable);

// The function that an import names. `type` is as an Import has it.
typedef struct WasiFunction WasiFunction;
const WasiFunction *wasi_find(const Import *import);
const char *wasi_type(const WasiFunction *function);

// Takes the arguments from the guest's globals. A pointer that is out of bounds traps.
Value wasi_call(Wasi *wasi, Guest *guest, const WasiFunction *function, const Import *import);
