// Stages a program for the peers: makes of it a module that executes it again and again, and times
// each execution itself. The module needs only fd_write and clock_time_get of its runtime, and
// calls neither while the program runs. It goes round these steps:
//
//   write a Report, pause, execute, write a Report, pause, write the output, reset
//
// Some runtimes read their input only once, to its end, so that cannot pace the module. A pause is
// instead more padding than its output's pipe holds, and lasts until the worker reads that.
#pragma once

#include "vms/peer/tape.h"

#include <unistd.h>

// The pipe holds one page, and a runtime's own buffer may take some more.
static inline size_t stage_padding_size(void) {
    return 4 * (size_t)getpagesize();
}

#define REPORT_MAGIC 0x6c657564 // "duel"
#define REPORT_ENDING 0x0a000000

typedef struct {
    uint32_t magic;
    uint32_t output_size;
    uint64_t start_ns, end_ns; // of the latest execution, by the peer's clock
    uint64_t stop_ns;          // if the program marks its own end; else 0
    uint32_t has_strayed;      // the program made other calls than those on the tape
    uint32_t ending;           // a line's, since some peers hold their output back until one
} Report;

// Imports of this module, named `start` and `stop`, narrow the time to what lies between them.
#define STAGE_MARKS "vmduel"

// `tape` is from an execution of the program, which is WebAssembly.
GBytes *stage_wasm(const Module *program, const Tape *tape, GError **error);

// The same for VMC, which is built for WebAssembly first. Only the tape's sizes matter.
GBytes *stage_vmc(const Module *program, GBytes *input, const Tape *tape, GError **error);
