// What the engines that are not plain bytecode do with a program.
#pragma once

#include "runner/explain/explanation.h"

// Prints auto's estimate and decision, the JIT's report, or native's C; nothing for bytecode.
void plan_print(const Explanation *explanation);

// Prints the IR after a pass, or for NULL as the engine's code generator gets it. Where the JIT
// compiles the program, that is LLVM's IR, and the pass may be one of its phases. `only` names the
// one function to show, or is NULL.
bool plan_print_ir(const Explanation *explanation, const char *pass, const char *only,
                   GError **error);
