// Which C compiler an engine's code comes from. Unless its name says, that is the default one or,
// for a VM that was built in advance, the one that built it, which may since have been upgraded or
// removed. The compiler in its options is always the true one.
#pragma once

#include "vms/engine/engine.h"

// Gives the engine a first compiler, if its kind needs one.
bool engine_compiler_find(Engine *engine, GError **error);

// Once its VM is known, goes back to the compiler that built that in advance, if this saves a
// build.
void engine_compiler_prefer_prebuilt(Engine *engine);

// Gives engines that are to be compared one compiler, apart from those that name their own. None
// may have loaded a VM yet. Their settings then hold any engine that is opened with them to it.
bool engine_compiler_share(const GPtrArray *engines, GError **error);

// Builds whatever an engine with an ISA could need, so that no later command needs a C compiler.
bool engine_prebuild(const Engine *engine, GError **error);
