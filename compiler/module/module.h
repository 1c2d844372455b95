// A guest program as the optimiser and the engines see it, whatever language it was written in.
// A front end makes one, and keeps whatever else it needs in a structure that begins with it.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/module/source.h"

typedef struct Module Module;

typedef struct {
    // Unoptimised SSA of the functions that main can reach. Passes edit it, so each call builds
    // anew.
    IrProgram *(*build)(const Module *module, GError **error);
    // Fails, naming the cause, if the program's data needs more memory than this.
    bool (*check_memory)(const Module *module, uint64_t memory_size, GError **error);
    // What compiles but is probably a mistake, as messages for the caller to free.
    GStrv (*find_warnings)(const Module *module);
    void (*free)(Module *module);
} FrontEnd;

struct Module {
    const FrontEnd *front_end;
    Sources *sources;            // the first is the main file
    const char **function_names; // of all that it defines, and then NULL
    uint8_t *image;              // memory's first bytes at the start; the rest are 0
    size_t image_size;
    bool reads_input; // a function that main can reach does
};

static inline bool module_check_memory(const Module *module, uint64_t memory_size, GError **error) {
    return module->front_end->check_memory(module, memory_size, error);
}

static inline void module_free(Module *module) {
    if (module)
        module->front_end->free(module);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Module, module_free)
