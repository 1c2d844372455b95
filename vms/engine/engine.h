// An engine is a way to run a program; an executable is a program made ready for one.
#pragma once

#include "compiler/bytecode/bytecode.h"
#include "compiler/module/module.h"
#include "compiler/opt/optimise.h"
#include "support/phases.h"
#include "vms/generate/vm.h"
#include "vms/runtime/sandbox.h"

typedef enum { ENGINE_BYTECODE, ENGINE_TREE, ENGINE_NATIVE, ENGINE_JIT, ENGINE_AUTO } EngineKind;

// The most code layouts that an engine has.
enum { ENGINE_LAYOUTS = 48 };

// A program to mine fusions on.
typedef struct {
    const Module *program;
    GBytes *input;
    uint64_t memory_size;
} TrainingProgram;

// What the command line decides for all of its engines.
typedef struct {
    GArray *training; // of TrainingProgram; NULL for the shipped set
    double jit_above_cost, jit_inline_above_cost, jit_optimize_above_cost;
    bool perf_map;
    CompilerIdentity compiler; // unless it is empty, an engine may have no other
} EngineSettings;

EngineSettings engine_default_settings(void);

typedef enum {
    CHOICE_DISPATCH,
    CHOICE_FUSION,
    CHOICE_CHECKS,
    CHOICE_LEVEL,
    CHOICE_COMPILER,
    CHOICE_COUNT
} Choice;

typedef struct {
    VmOptions vm;
    OptLevel level;
    bool fuse, names_compiler;
} EngineOptions;

typedef struct {
    char *name; // as given, with its options
    EngineKind kind;
    union {
        EngineOptions options;
        struct {
            const HostCompiler *compiler;
            Dispatch dispatch;
            bool guard, probe;
            unsigned layout, padding;
            OptLevel level;
            bool fuse, names_compiler;
        };
    };
    Isa *isa;
    union {
        struct Interpreter *interpreter;
        void *state;
    };
    EngineSettings settings;
} Engine;

// "bytecode", "tree" and so on.
const char *engine_kind_name(const Engine *engine);

// The option that is in force for a choice, given or not: "guard", "O2".
const char *engine_choice(const Engine *engine, Choice choice);

// With its mined rows. NULL unless the engine always runs bytecode.
const Isa *engine_isa(const Engine *engine);

// Reads NAME[:OPTION]..., loads the description, and mines its fusions unless they are cached.
// An unknown name or option is an ERROR_USAGE. `settings` may be NULL.
Engine *engine_new(const char *name, const EngineSettings *settings, GError **error);
void engine_free(Engine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_free)

// The host compiler's flags for this engine, as one line; empty if it has none.
char *engine_flags(const Engine *engine);

typedef struct {
    uint64_t memory_size;
    int64_t input_size; // -1 if it is unknown
    unsigned layout;    // below layouts_count()
} CompileOptions;

typedef struct Executable Executable;
struct Executable {
    const Engine *engine;
    union {
        const Module *module, *program;
    };
    Phases phases;         // of compiling this program; building or loading a VM is no part of it
    Bytecode *bytecode;    // NULL unless the engine runs bytecode
    uint64_t loaded_bytes; // the size of the cells that direct dispatch made, else 0

    // Filled in by each kind of engine.
    void *state;
    void (*run)(void *state, Guest *guest);
    void (*free_state)(void *state);
};

// The engine and the program must outlive the result. Statics that do not fit are an error.
Executable *engine_compile(const Engine *engine, const Module *program,
                           const CompileOptions *options, GError **error);
void executable_free(Executable *executable);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Executable, executable_free)

// Builds, on all cores, what engine_compile() would need the C compiler for in these layouts.
bool engine_build_layouts(const Engine *engine, const Module *program, uint64_t memory_size,
                          const GArray *layouts, GError **error);

// The sandbox has the compiled memory size and the engine's `guard`. Reset it before each run,
// outside any timing.
void executable_reset(const Executable *executable, Sandbox *sandbox);
Trap executable_run(const Executable *executable, Sandbox *sandbox);
