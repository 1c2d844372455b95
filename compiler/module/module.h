// A guest program as the optimiser and the engines see it, whatever language it was written in.
// A front end makes one, and keeps whatever else it needs in a structure that begins with it.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/module/environment.h"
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

// What the loader of a WebAssembly program adds to the front end's work. Any of it may be NULL.
typedef struct {
    GBytes *binary;
    GStrv arguments;      // those after the program's name
    const char *compiler; // the version of the one that we made the binary with
    char *warnings;       // of that compiler
    const char *packages; // those of the system's that went into it, with their versions
} Invocation;

struct Module {
    const FrontEnd *front_end;
    Sources *sources;            // the first is the main file
    const char **function_names; // of all that it defines, and then NULL
    uint8_t *image;              // memory's first bytes at the start; the rest are 0
    size_t image_size;
    Environment environment;
    Invocation invocation;
    bool has_offsets; // as the IR has it: an address plus an offset does not wrap
    bool reads_input; // a function that main can reach does
};

static inline bool module_check_memory(const Module *module, uint64_t memory_size, GError **error) {
    return module->front_end->check_memory(module, memory_size, error);
}

// Adds all that decides what the program is compiled to.
void module_hash_code(const Module *module, GChecksum *hash);

// Adds all that decides what the program does.
void module_hash(const Module *module, GChecksum *hash);

void module_free(Module *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Module, module_free)
