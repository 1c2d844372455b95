// The contract between the engine and each kind of engine. An engine is a way to run a program, and
// an executable is a program made ready for one. vms/engine/kinds.c has the table of kinds.
#pragma once

#include "compiler/bytecode/bytecode.h"
#include "compiler/module/module.h"
#include "compiler/opt/optimise.h"
#include "support/parallel.h"
#include "support/phases.h"
#include "vms/generate/vm.h"
#include "vms/mine/training_set.h"

// What an engine's name can choose: X(NAME, what messages call it, the default option, the field of
// EngineOptions that it sets). vms/engine/options.c has the options for each.
#define ENGINE_CHOICES(X)                                                                          \
    X(DISPATCH, "dispatch", "switch", vm.dispatch)                                                 \
    X(FUSION, "fusion", "fuse", fuse)                                                              \
    X(CHECKS, "memory checks", "check", vm.guard)                                                  \
    X(TOS, "stack caching", NULL, vm.slots.tos)                                                    \
    X(VALUES, "values", "values=plain", vm.slots.values)                                           \
    X(LEVEL, "optimiser", "O2", level)                                                             \
    X(COMPILER, "compiler", NULL, names_compiler)                                                  \
    X(REGISTERS, "registers", NULL, names_registers)

#define CHOICE_ENUMERATOR(NAME, ...) CHOICE_##NAME,
typedef enum { ENGINE_CHOICES(CHOICE_ENUMERATOR) CHOICE_COUNT } Choice;

// What the name has chosen. An engine has the default for any choice that its kind lacks.
typedef struct {
    VmOptions vm; // its compiler is NULL if the kind needs none
    OptLevel level;
    bool fuse, names_compiler, names_registers;
    const char *words[CHOICE_COUNT]; // the options that are in force, as interned strings
    int numbers[CHOICE_COUNT];       // the N of one such as fuse=N; -1 for any other
} EngineOptions;

// C counts as WebAssembly.
typedef enum { LANGUAGE_VMC = 1, LANGUAGE_WEBASSEMBLY = 2 } Languages;

// What the command line decides for all of its engines.
typedef struct {
    Languages languages;  // of the run's programs. An engine can run others too
    TrainingSet training; // an engine that needs it settles it
    double jit_above_cost, jit_inline_above_cost, jit_optimize_above_cost;
    bool perf_map;
    CompilerIdentity compiler; // unless it is empty, an engine may have no other
} EngineSettings;

typedef struct EngineKind EngineKind;

typedef struct {
    char *name; // as given, with its options
    const EngineKind *kind;
    EngineOptions options;
    EngineSettings settings;
    unsigned lacks;         // as OptOptions has it
    const char *trained_on; // the set's name; NULL if nothing of the engine is mined
    void *state;            // the kind's own
} Engine;

typedef struct {
    uint64_t memory_size;
    int64_t input_size; // -1 if it is unknown
    unsigned layout;    // below layouts_count()
    // Nobody will read the executable's phases. So compiling may use every core, and a large
    // program comes from the cache.
    bool is_untimed;
} CompileOptions;

typedef struct {
    const Engine *engine; // the one that compiled it, or a twin of that for its kind of program
    const Module *module;
    Phases phases;         // of compiling this program; building or loading a VM is no part of it
    Bytecode *bytecode;    // NULL unless it runs as bytecode
    uint64_t loaded_bytes; // the size of what was made of the bytecode at load, else 0

    const void *const *entries; // where a VM finds the callables' code; see Guest

    void *state;
    void (*run)(void *state, Guest *guest);
    void (*free_state)(void *state); // may be NULL
} Executable;

// Of the functions, only `prepare` is required.
struct EngineKind {
    const char *name;
    unsigned choices;   // a bit for each Choice that it has
    const char *preset; // an option that replaces the usual default
    unsigned layouts;   // the most that its code has
    bool heeds_input;   // its code depends on the size of the input

    // Fills in the executable's state, run and free_state, and adds to its phases.
    bool (*prepare)(Executable *executable, const CompileOptions *options, GError **error);

    // Makes the engine's state. `machine` is its name without the options.
    bool (*open)(Engine *engine, const char *machine, GError **error);
    void (*close)(void *state);

    // The C compiler's flags, for the caller to free.
    GStrv (*flags)(const Engine *engine);

    // Builds what `prepare` would need the C compiler for in these layouts, and loads nothing.
    bool (*build)(const Engine *engine, const Module *module, uint64_t memory_size,
                  const unsigned *layouts, unsigned count, GError **error);

    // Builds all that serves any program of the settings' languages, in the layouts below `count`.
    bool (*prebuild)(const Engine *engine, unsigned count, GError **error);
};

// Where to mark the phases of compiling; NULL if it is untimed.
static inline Phases *executable_phases(Executable *executable, const CompileOptions *options) {
    return options->is_untimed ? NULL : &executable->phases;
}

// The module as IR at the engine's level. With `phases`, each pass is marked there, and the work is
// one core's. Without, this and the back end use all the cores that the caller may run on.
static inline IrProgram *engine_optimise(const Engine *engine, const Module *module, Phases *phases,
                                         GError **error) {
    OptOptions options = {.level = engine->options.level,
                          .lacks = engine->lacks,
                          .phases = phases,
                          .threads = phases ? 1 : parallel_cores()};
    return ir_compile(module, &options, error);
}
