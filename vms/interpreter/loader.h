// All that differs between the forms of code that a VM can run. A dispatch style names its form.
#pragma once

#include "vms/interpreter/interpreter.h"
#include "vms/trace/trace.h"

typedef struct Loader {
    // Derives Interpreter.vm. Both are NULL if there is nothing to derive.
    void *(*open)(const Engine *engine, GError **error);
    void (*close)(void *vm);

    // Gives the paths of these layouts, as library_build() does.
    GStrv (*build)(const Engine *engine, const unsigned *layouts, unsigned count, GError **error);
    char *(*source)(const Engine *engine);
    char *(*check)(const Engine *engine, const LoadedVm *vm, GError **error);

    // Gives the code that the VM runs for the executable's bytecode, from its entry on.
    GBytes *(*load)(Executable *executable, const LoadedVm *vm);

    // The same with instrumentation.
    Trace *(*instrument)(const Executable *executable, GError **error);
} Loader;

extern const Loader bytecode_loader, cell_loader;
