// Owns a guest's memory and streams, and catches its traps.
#pragma once

#include "compiler/module/module.h"
#include "vms/runtime/guest.h"
#include "vms/runtime/trap_name.h"
#include "vms/runtime/watcher.h"

#include <glib.h>
#include <stdbool.h>

#define SANDBOX_DEFAULT_MEMORY ((uint64_t)16 << 20)
#define SANDBOX_LARGEST_MEMORY ((uint64_t)1 << 32)
#define SANDBOX_DEFAULT_OUTPUT_LIMIT ((uint64_t)64 << 20)

// With `input`, a run is repeatable: its clocks and random bytes are made up.
typedef struct {
    uint64_t memory_size;  // a paged memory may grow to this
    bool guard;            // reserve 8 GiB, so that any access past the end faults
    GBytes *input;         // NULL: stream from standard input to standard output
    uint64_t output_limit; // with `input`, the output is kept in memory, up to this many bytes
    // If this is set and address space is short, less than `memory_size` will do, down to this.
    // That suits a paged memory only.
    uint64_t least_memory_size;
    bool is_untimed; // so page faults do not matter, and a reset need not touch all of memory
} SandboxOptions;

// What suits a module, as `memory_size` where the user gives none, and as `least_memory_size`.
uint64_t sandbox_default_memory(const Module *module);
uint64_t sandbox_least_memory(const Module *module);

typedef struct Sandbox Sandbox;

Sandbox *sandbox_new(const SandboxOptions *options, GError **error);
void sandbox_free(Sandbox *sandbox);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sandbox, sandbox_free)

// Gives the guest the memory, globals and table that `module` starts with, rewinds the input and
// empties the output. The module has passed module_check_memory(), and outlives the runs; NULL is
// one that has nothing. With `input`, the pages that earlier runs used stay resident, so that a
// timed run takes no faults for them.
void sandbox_reset(Sandbox *sandbox, const Module *module);

// The guest's state, which lasts from one run to the next until a reset.
Guest *sandbox_guest(Sandbox *sandbox);

// Shows `watcher`, which may be NULL, the calls of imports until the next reset.
void sandbox_watch(Sandbox *sandbox, Watcher *watcher);

// Only rewinds the input and empties the output.
void sandbox_rewind(Sandbox *sandbox);

// Calls `body` on the large stack of host_stack.h, and returns when it does or when the guest
// traps. Streamed output is flushed; stream.h tells why, if that fails.
Trap sandbox_run(Sandbox *sandbox, void (*body)(void *context, Guest *guest), void *context);

// The output kept in memory; valid until the next reset.
const uint8_t *sandbox_output(const Sandbox *sandbox, size_t *size);

// What the program gave, if it ended with TRAP_EXIT.
uint32_t sandbox_exit_status(const Sandbox *sandbox);

// The last run's trap with what else is known of it, as one line for the caller to free: the import
// that is missing, the exit status, and with `input` the end of the standard error.
char *sandbox_describe(const Sandbox *sandbox, Trap trap);
