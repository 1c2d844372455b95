// What the LLVM library offers. It is built apart, so that only the JIT pays for loading LLVM.
#pragma once

#include "vms/native/types.h"
#include "vms/runtime/guest.h"

#include <stdio.h>

#define JIT_BACKEND_FILE "vmduel-jit.so"
#define JIT_BACKEND_SYMBOL "jit_backend"

typedef struct {
    bool is_paged;
    uint64_t memory_size; // of a memory that is not
    bool guard, inlining, optimization;
    unsigned padding; // bytes before the code
    bool is_kept;     // another process may load its code
} JitTarget;

// One program on its way through LLVM, and then its machine code.
typedef struct JitUnit JitUnit;

typedef void (*JitEntry)(Guest *guest);

// Call `start` once, and then the others in this order.
typedef struct {
    bool (*start)(GError **error);
    JitUnit *(*generate)(const IrProgram *program, const Types *types, const JitTarget *target);
    bool (*inline_calls)(JitUnit *unit, GError **error);
    bool (*optimize)(JitUnit *unit, GError **error);
    char *(*print)(const JitUnit *unit); // at any point before `emit`
    // If `perf_map` is not NULL, it gets a line for each function.
    JitEntry (*emit)(JitUnit *unit, FILE *perf_map, GError **error);
    void (*free)(JitUnit *unit);

    // LLVM's version and the processor that it compiles for, for the caller to free.
    char *(*describe_host)(void);
    // The machine code of a unit that is kept and has been emitted.
    GBytes *(*save)(const JitUnit *unit);
    // Stands for all from `generate` to `emit`. Gives NULL if the code cannot be linked.
    JitUnit *(*restore)(GBytes *saved, FILE *perf_map, JitEntry *entry);
} JitBackend;
