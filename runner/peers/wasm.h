// Builds a workload for WebAssembly, and times it on an interpreter from another project.
#pragma once

#include "runner/measure/subject.h"

typedef struct WasmProgram WasmProgram;

// Each run of the result will time `executions` executions, and expect this output.
WasmProgram *wasm_build(const Subject *subject, GBytes *expected, unsigned executions,
                        GError **error);
void wasm_free(WasmProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WasmProgram, wasm_free)

// Runs `command` with the module's path added, and fills in a time for each execution.
bool wasm_time(const WasmProgram *program, const char *const *command, double *nanoseconds,
               GError **error);
