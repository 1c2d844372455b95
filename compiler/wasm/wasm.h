// The front end for WebAssembly's binary format. docs/webassembly.md says what it takes.
#pragma once

#include "compiler/module/module.h"

// Both decode and validate the whole module. Their errors are ERROR_INPUT, and give the file's
// name, the offset and the cause. The module's first source holds a copy of the bytes.
Module *wasm_load(const char *path, GError **error);
Module *wasm_parse(const char *name, GBytes *bytes, GError **error);

// A module's bytes. A file that is too large is refused unread.
GBytes *wasm_read_file(const char *path, GError **error);
