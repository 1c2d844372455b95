// The front end: from VMC source to a checked Program.
#pragma once

#include "compiler/front/ast.h"

// A mistake in the source is an ERROR_LOCATED; a main file that cannot be read, an ERROR_INPUT.
Program *program_load(const char *path, GError **error);

// The same for text in memory. Imports are found relative to `name`.
Program *program_parse(const char *name, const char *text, size_t size, GError **error);

// The same for a file of `sources`, which it takes over. `source` is NULL, and `error` set, if the
// file could not be added to them.
Program *program_new(Sources *sources, const Source *source, GError **error);

void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

// Fails at the first static that does not fit.
bool program_check_memory(const Program *program, uint64_t memory_size, GError **error);
