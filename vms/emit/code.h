// A program's bytecode as C, with its listing beside it.
#pragma once

#include "compiler/bytecode/bytecode.h"
#include "compiler/module/source.h"

// Defines the arrays `code` and `entries`.
void code_print_as_c(GString *out, const Bytecode *bytecode, const Sources *sources);

// The most slots that any frame has in use.
uint32_t code_frame_slots(const Bytecode *bytecode);
