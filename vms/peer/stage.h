// Stages a program for the peers: makes of it a module that executes it on request, again and
// again, and times each execution itself. The module needs only fd_read, fd_write and
// clock_time_get of its runtime, and calls none of them while the program runs.
//
//   the module writes    a Report        a Report        the output, a Report       ...
//   the worker writes              '\n'            '\n'                       '\n'
//   meanwhile            start-up    the execution       the reset
#pragma once

#include "vms/peer/tape.h"

#define REPORT_MAGIC 0x6c657564

typedef struct {
    uint32_t magic;
    uint32_t output_size;
    uint32_t has_strayed; // the program made other calls than those on the tape
    uint32_t unused;
    uint64_t start_ns, end_ns; // of the latest execution, by the peer's clock
    uint64_t stop_ns;          // if the program marks its own end; else 0
} Report;

// Imports of this module, named `start` and `stop`, narrow the time to what lies between them.
#define STAGE_MARKS "vmduel"

// `tape` is from an execution of the program, which is WebAssembly.
GBytes *stage_wasm(const Module *program, const Tape *tape, GError **error);

// The same for VMC, which is built for WebAssembly first. Only the tape's sizes matter.
GBytes *stage_vmc(const Module *program, GBytes *input, const Tape *tape, GError **error);
