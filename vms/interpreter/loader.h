// All that differs between the forms of code that a VM can run. A dispatch style names its form.
#pragma once

#include "vms/direct/load.h"
#include "vms/interpreter/interpreter.h"

typedef struct Loader {
    // Derives Interpreter.vm. Both are NULL if there is nothing to derive.
    void *(*open)(const Engine *engine, GError **error);
    void (*close)(void *vm);

    // Gives the paths of these layouts, as library_build() does.
    GStrv (*build)(const Engine *engine, const unsigned *layouts, unsigned count, GError **error);
    char *(*source)(const Engine *engine);
    char *(*check)(const Engine *engine, const LoadedVm *vm, GError **error);

    // Gives the code that the VM runs for the executable's bytecode, from its entry on. The
    // executable's `entries` are the bytecode's, unless this sets others.
    GBytes *(*load)(Executable *executable, const CompileOptions *options, const LoadedVm *vm);

    // The same with instrumentation. On failure it has no VM.
    Trace (*instrument)(const Executable *executable, GError **error);

    bool serves_any_isa; // one VM runs them all, and the programs that have offsets
} Loader;

extern const Loader bytecode_loader, cell_loader;

// As kept_name(), for what also depends on the engine's rows.
char *interpreter_kept_name(const char *kind, const Executable *executable,
                            const CompileOptions *options, const char *recipe);

// For an engine whose VM runs cells.
const Handlers *cell_loader_handlers(const Engine *engine);
const CellTable *cell_loader_table(const LoadedVm *vm);
