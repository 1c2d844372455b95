// The kinds of engine, and what a name without its options stands for.
#pragma once

#include "vms/kind/kind.h"

// Any name that no kind has is taken for an ISA's.
const EngineKind *engine_kind_find(const char *machine);

// Loads an ISA by name or path. An unknown name is an ERROR_USAGE, with a suggestion.
Isa *engine_load_isa(const char *name, GError **error);
