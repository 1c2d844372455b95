// The engines that run bytecode: what is derived from an ISA once, and making programs ready.
#pragma once

#include "compiler/back/target.h"
#include "vms/kind/kind.h"

typedef struct {
    VmEntry *run;
    void *library; // for dlsym()
} LoadedVm;

typedef struct {
    Isa *isa; // with its mined rows, if the engine fuses
    Target *target;
    struct Variants *variants; // NULL unless its values are in boxes
    const struct Loader *loader;
    void *vm; // what the loader has derived for this VM, if anything

    // Each is loaded when it is first needed.
    LoadedVm layouts[LIBRARY_LAYOUTS];
    VmEntry *probe;
    Engine *twin;         // see interpreter_with_offsets()
    const Engine *lender; // the engine whose VM this one runs on, if not its own
} Interpreter;

static inline Interpreter *interpreter_of(const Engine *engine) {
    return engine->state;
}

// Takes over the ISA, checks that it is complete, and makes an Interpreter the engine's state.
bool interpreter_open(Engine *engine, Isa *isa, GError **error);

// The same engine on isa_with_offsets(), which it owns. Programs that have offsets run on that.
const Engine *interpreter_with_offsets(const Engine *engine);

// Whichever of the two runs this program. The module may be NULL.
const Engine *interpreter_for(const Engine *engine, const Module *module);

// An engine like this one, which must outlive it, on another ISA. It takes that over as it is, even
// on failure, and mines nothing.
Engine *interpreter_with_isa(const Engine *engine, Isa *isa, GError **error);

// The program's bytecode alone, which needs no VM.
Bytecode *interpreter_compile(const Engine *engine, const Module *module, GError **error);

// As EngineKind describes them.
void interpreter_close(void *state);
bool interpreter_prepare(Executable *executable, const CompileOptions *options, GError **error);
GStrv interpreter_flags(const Engine *engine);
bool interpreter_build(const Engine *engine, const Module *module, uint64_t memory_size,
                       const unsigned *layouts, unsigned count, GError **error);
bool interpreter_prebuild(const Engine *engine, unsigned count, GError **error);

// Builds this layout of the engine's VM if need be, and loads it.
const LoadedVm *interpreter_load(const Engine *engine, unsigned layout, GError **error);

// The same for the instrumented VM.
VmEntry *interpreter_probe(const Engine *engine, GError **error);

// The C of the engine's VM, for the caller to free.
char *interpreter_source(const Engine *engine);

// Tests each handler in this layout on random operands. Gives a sentence that says what was tested,
// for the caller to free.
char *interpreter_check(const Engine *engine, unsigned layout, GError **error);
