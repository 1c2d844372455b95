// Loads a program of any kind: VMC, WebAssembly, or C, which clang turns into WebAssembly.
#pragma once

#include "compiler/module/module.h"

typedef enum { PROGRAM_UNKNOWN, PROGRAM_VMC, PROGRAM_WASM, PROGRAM_C } ProgramKind;

// By the end of its name.
ProgramKind program_kind(const char *path);

// What program_load() takes it for: a file of unknown kind is VMC, unless it begins as WebAssembly
// does.
ProgramKind program_detect_kind(const char *path);

// Each list ends in NULL, and may itself be NULL.
typedef struct {
    const char *path;
    const char *const *arguments;

    // For C only. Each of `defines` is NAME or NAME=VALUE. The paths in these lists start from
    // `folder`, which is absolute and has no links.
    const char *const *sources, *const *include, *const *defines;
    const char *folder;
    uint32_t stack_size; // of the C stack, within the guest's memory; 0 for the usual
} ProgramRecipe;

// `sources`, which may be NULL, is an empty set that this takes. If it is confined, so is all that
// the program reads.
Module *program_load(const ProgramRecipe *recipe, Sources *sources, GError **error);

// WebAssembly that has been loaded before, as by another process.
Module *program_from_binary(const char *name, GBytes *binary, const char *const *arguments,
                            GError **error);
