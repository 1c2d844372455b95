// Finds the fused rows that fill an ISA's free opcodes.
#pragma once

#include "compiler/back/target.h"
#include "vms/runtime/host_compiler.h"

bool mine_has_room(const Isa *isa);

// Gives the rows as lines of a description, best first, for the caller to free. `training` is as
// in EngineSettings. The compiler only builds the VM that counts, and has no say in the result.
char *mine_rows(const Target *target, const HostCompiler *compiler, const GArray *training,
                GError **error);

// The same, from the cache if they are there.
char *mine_rows_cached(const Target *target, const HostCompiler *compiler, const GArray *training,
                       GError **error);
