// The native engine: the optimised IR as C, built by the host compiler at -O2.
#pragma once

#include "vms/kind/kind.h"

// As EngineKind describes them.
bool native_prepare(Executable *executable, const CompileOptions *options, GError **error);
GStrv native_flags(const Engine *engine);
bool native_build(const Engine *engine, const Module *module, uint64_t memory_size,
                  const unsigned *layouts, unsigned count, GError **error);

// The C that the engine compiles for this program, which it must have accepted.
char *native_source(const Engine *engine, const Module *module, const CompileOptions *options);
