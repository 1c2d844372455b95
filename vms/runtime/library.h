// Compiles generated C into a shared object, keeps it under a hash of all that went into it, and
// loads it. The C is compiled once, and can then be had in any number of layouts.
#pragma once

#include "vms/runtime/assembly.h"
#include "vms/runtime/host_compiler.h"

#include <stdint.h>

// How many layouts an experiment can draw from. The smaller number is for those that are dear, and
// is enough for a default run and its control.
enum { LIBRARY_LAYOUTS = 48, LIBRARY_FEWER_LAYOUTS = 24 };

// How far each layout moves the code from the one before: by an odd number of cache lines and, if
// we have not aligned the code, by a compiler's alignment of functions as well.
enum { LIBRARY_ALIGNED_STEP = 21 * CACHE_LINE, LIBRARY_UNALIGNED_STEP = LIBRARY_ALIGNED_STEP + 16 };

// What else a library's layouts differ in.
typedef enum {
    ARRANGE_NOTHING,  // the code stays as the compiler placed it
    ARRANGE_SOURCES,  // handlers are aligned, and the sources are linked in another order
    ARRANGE_HANDLERS, // the handlers of a single source are aligned, and assembled in another order
} Arrangement;

typedef struct {
    const HostCompiler *compiler;
    const char *label;          // names the cached files, for whoever steps through them
    const char *const *sources; // C texts, NULL-terminated; each is compiled and cached on its own
    const char *const *flags;   // NULL-terminated
    const char *const *headers; // the shipped headers that they include, by path in the tree
    Arrangement arrangement;

    // If this is set, it gets how long layout 0 takes to build from nothing. That is measured once,
    // and then remembered.
    uint64_t *nanoseconds;

    // For C that is too long to make on every start. If this is set, each of `sources` only says
    // what its C would be made from, and this makes the C, for the caller to free. Threads share
    // it.
    char *(*write_source)(unsigned index, const void *context);
    const void *context;
} LibraryRecipe;

// Gives the path of each layout's shared object: one that make built, else one in the user's cache,
// else a new one. Layout 0 keeps the compiler's order. No layout may be asked for twice.
GStrv library_build(const LibraryRecipe *recipe, const unsigned *layouts, unsigned count,
                    GError **error);

// Loads a shared object and gives the address of `symbol`. `handle` is for dlclose(), or NULL.
void *library_open(const char *path, const char *symbol, void **handle, GError **error);
