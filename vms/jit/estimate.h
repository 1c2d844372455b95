// Estimates how much work a program will do, from its code and the size of its input.
#pragma once

#include "compiler/module/module.h"

// The operations that it will execute. `program` is the module's IR at O0. The time taken is in
// proportion to the code.
double estimate_cost(const Module *module, const IrProgram *program, uint64_t input_size);
