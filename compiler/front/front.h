// The front end: from VMC source to a module.
#pragma once

#include "compiler/module/module.h"
#include "compiler/ops/spelling.h"

// A mistake in the source is an ERROR_LOCATED; a main file that cannot be read, an ERROR_INPUT.
Module *vmc_load(const char *path, GError **error);

// The same for text in memory. Imports are found relative to `name`.
Module *vmc_parse(const char *name, const char *text, size_t size, GError **error);

// The same for a file of `sources`, which it takes over. `source` is NULL, and `error` set, if the
// file could not be added to them.
Module *vmc_new(Sources *sources, const Source *source, GError **error);

// The module's syntax tree, or NULL if it was not written in VMC.
const struct Program *vmc_program(const Module *module);

// Whether a program can call it.
bool vmc_has_operation(const Spelling *spelling);
