// Which C compiler an engine's code comes from. Unless its name says, that is the default one or,
// for a VM that was built in advance, the one that built it, which may since have been upgraded or
// removed. `Engine.compiler` always tells the truth.
#pragma once

#include "vms/engine/engine.h"

// Gives the engine a first compiler. `name` is from its cc= option, or NULL.
bool engine_compiler_find(Engine *engine, const char *name, GError **error);

// Once its VM is known, goes back to the compiler that built that in advance, if this saves a
// build.
void engine_compiler_prefer_prebuilt(Engine *engine);

// Gives engines that are to be compared one compiler, apart from those that name their own. None
// may have loaded a VM yet. Their settings then hold any engine that is opened with them to it.
bool engine_compiler_share(const GPtrArray *engines, GError **error);
