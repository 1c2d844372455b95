// Reads NAME[:OPTION]...
#pragma once

#include "vms/engine.h"

// Sets the engine's kind and options, and finds its compiler. Gives the ISA's name or path, which
// is empty for an engine that has none, for the caller to free.
char *engine_read_name(Engine *engine, GError **error);

// Loads an ISA by name or path. An unknown name is an ERROR_USAGE, with a suggestion.
Isa *engine_load_isa(const char *name, GError **error);
