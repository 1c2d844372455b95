// The JIT: the optimised IR as LLVM IR, compiled in process by a library that is loaded on demand.
#pragma once

#include "vms/kind/kind.h"

// PostgreSQL's four phases.
typedef enum {
    JIT_GENERATION,
    JIT_INLINING,
    JIT_OPTIMIZATION,
    JIT_EMISSION,
    JIT_PHASE_COUNT
} JitPhase;

typedef struct {
    bool inlining, optimization;
} JitOptions;

typedef struct {
    unsigned functions;
    JitOptions options;
    uint64_t nanoseconds[JIT_PHASE_COUNT]; // these are among the executable's phases too
} JitReport;

// "Generation" and so on.
const char *jit_phase_name(JitPhase phase);

// Loads LLVM, once in a process. Without it, the error says what to install.
bool jit_load(GError **error);

// Compiles with inlining and optimisation. Fills in the executable's state, run and free_state,
// and adds to its phases; loading LLVM is no part of them.
bool jit_prepare(Executable *executable, const CompileOptions *options, GError **error);

// The same with a choice of options.
bool jit_prepare_with(Executable *executable, const CompileOptions *options, JitOptions jit_options,
                      GError **error);

// NULL unless the JIT compiled this executable. It is whole only if that was timed.
const JitReport *jit_report(const Executable *executable);

// The LLVM IR of an executable that has a report: as it was emitted if `final`, else as it was
// generated.
char *jit_llvm_ir(const Executable *executable, bool final, GError **error);
