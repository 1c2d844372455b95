// What a program starts with, as C: its memory, its globals and its imports.
#pragma once

#include "compiler/module/module.h"

// Defines `emitted_program`, as parts/program.h has it. Its main starts at this byte of `code`.
void data_print_as_c(GString *out, const Module *module, size_t start);
