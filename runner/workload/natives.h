// The C functions that host.lua is built on. A script never sees them.
#pragma once

#include "runner/workload/script.h"

#include <lua.h>

// Lua cuts long file names short in its messages, so a chunk is named by this mark and its index
// in the script's sources.
#define NATIVES_CHUNK_MARK "#"

// Pushes the table that host.lua describes as `Natives`.
void natives_push(lua_State *state, const WorkloadScript *script);
