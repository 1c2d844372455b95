// Changes a machine as a user would: by a description that starts from it.
#pragma once

#include "vms/engine/name.h"

// The ISA that the engine's name and its `registers=N` stand for, without mined rows, and with
// `lines` added to its description. It keeps its name. `lines` may be empty.
Isa *engine_derive_isa(const Engine *engine, const char *lines, GError **error);
