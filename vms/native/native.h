// The native engine: the optimised IR as C, built by the host compiler at -O2.
#pragma once

#include "vms/engine/engine.h"

// Fills in the executable's state, run and free_state, and adds to its phases.
bool native_prepare(Executable *executable, const CompileOptions *options, GError **error);

// Builds these layouts of the program, unless they are cached, and loads none.
bool native_build(const Engine *engine, const Module *program, uint64_t memory_size,
                  const unsigned *layouts, unsigned count, GError **error);

// The host compiler's flags, NULL-terminated.
const char *const *native_flags(const Engine *engine);

// The C that the engine compiles for this program, which it must have accepted.
char *native_source(const Engine *engine, const Module *program, const CompileOptions *options);
