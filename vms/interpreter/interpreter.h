// The engines that run bytecode: what is derived from an ISA once, and making programs ready.
#pragma once

#include "compiler/back/target.h"
#include "vms/engine/engine.h"

typedef struct Interpreter {
    Target *target;
    VmEntry *vms[ENGINE_LAYOUTS], *probe; // each is loaded when it is first needed
    union {
        struct DirectVm *direct;
        void *vm;
    };
} Interpreter;

static inline Interpreter *interpreter_of(const Engine *engine) {
    return engine->state;
}

// Checks that the engine's ISA is complete, and replaces it by one with its mined rows.
bool interpreter_open(Engine *engine, GError **error);
void interpreter_free(Interpreter *interpreter);

// Fills in the executable's bytecode, state, run and free_state, and adds to its phases.
bool bytecode_prepare(Executable *executable, const CompileOptions *options, GError **error);

// The instrumented switch VM, which any style's counts come from.
VmEntry *interpreter_probe(const Engine *engine, GError **error);

// Builds these layouts of its VM, unless they are cached, and loads none.
bool interpreter_build(const Engine *engine, const unsigned *layouts, unsigned count,
                       GError **error);

// The same for the layouts below `count`, and for the instrumented VM.
bool interpreter_build_first(const Engine *engine, unsigned count, GError **error);

// Builds whatever the engine could need, so that no later command needs a C compiler for it.
bool interpreter_build_all(const Engine *engine, GError **error);

// The C of the engine's VM. The caller frees it.
char *interpreter_source(const Engine *engine);
