// Writes bytecode from text, right or wrong. An instruction is a row's name and a number for each
// field that has bits: "ADDI 3 0 -1". It takes the row's first form that holds them. A '#' marks a
// constant in place of a register.
#pragma once

#include "compiler/bytecode/bytecode.h"

// Appends one instruction, or for "bytes 1 2" those bytes.
void assemble_instruction(const Isa *isa, const char *text, GByteArray *code);

// Instructions with semicolons between. "fn NAME SLOTS PARAMETERS RESULTS" starts a function, and
// the first function is main. The result has not been verified.
Bytecode *assemble_program(const Isa *isa, const char *text);
