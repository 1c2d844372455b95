// Changes a machine as a user would: by a description that starts from it.
#pragma once

#include "vms/engine/name.h"

// The ISA `machine` under the engine's `registers=N`, without mined rows, and with `lines` added to
// its description. It keeps its name. `lines` may be empty. An option that it cannot take is
// refused.
Isa *engine_derive_isa(const Engine *engine, const char *machine, const char *lines,
                       GError **error);
