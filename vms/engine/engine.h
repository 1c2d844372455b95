// Opens an engine by name, and compiles and runs programs on it, whatever its kind.
#pragma once

#include "vms/kind/kind.h"
#include "vms/mine/training.h"
#include "vms/peer/peer.h"
#include "vms/runtime/sandbox.h"

EngineSettings engine_default_settings(void);

// Reads NAME[:OPTION]..., loads the description, and mines its fusions unless they are cached.
// An unknown name or option is an ERROR_USAGE. `settings` may be NULL.
Engine *engine_new(const char *name, const EngineSettings *settings, GError **error);
void engine_free(Engine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_free)

// "bytecode", "tree" and so on.
static inline const char *engine_kind_name(const Engine *engine) {
    return engine->kind->name;
}

// The option that is in force, whether it was given or not: "guard", "O2".
static inline const char *engine_choice(const Engine *engine, Choice choice) {
    return engine->options.words[choice];
}

// With its mined rows. NULL unless the engine was named by an ISA.
const Isa *engine_isa(const Engine *engine);

// NULL unless the engine is another project's runtime. Such an engine compiles nothing here.
const Peer *engine_peer(const Engine *engine);

// The peers whose names no engine of ours has, for the caller to free.
GStrv engine_peer_names(GError **error);

// The host compiler's flags for this engine, or a peer's command, as one line; empty if it has
// none.
char *engine_flags(const Engine *engine);

// The engine and the module must outlive the result. Statics that do not fit are an error.
Executable *engine_compile(const Engine *engine, const Module *module,
                           const CompileOptions *options, GError **error);
void executable_free(Executable *executable);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Executable, executable_free)

// Builds, on all cores, what engine_compile() would need the C compiler for in these layouts.
bool engine_build_layouts(const Engine *engine, const Module *module, uint64_t memory_size,
                          const GArray *layouts, GError **error);

// The sandbox has the compiled memory size and the engine's `guard`. Reset it before each run,
// outside any timing.
void executable_reset(const Executable *executable, Sandbox *sandbox);
Trap executable_run(const Executable *executable, Sandbox *sandbox);
