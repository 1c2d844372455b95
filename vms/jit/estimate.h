// Estimates how much work a program will do, from its text and the size of its input.
#pragma once

#include "compiler/front/ast.h"

// The operations and statements that it will execute. It takes time in proportion to the text.
double estimate_cost(const Program *program, uint64_t input_size);
