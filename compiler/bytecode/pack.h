// A compiled program as bytes, for the same build of vmduel to read back.
#pragma once

#include "compiler/bytecode/bytecode.h"

GBytes *bytecode_pack(const Bytecode *bytecode);

// Verifies the code again, and gives NULL if the bytes are no valid program for this ISA.
Bytecode *bytecode_unpack(const Isa *isa, GBytes *bytes);
