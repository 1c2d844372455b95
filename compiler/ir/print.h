// The IR as text.
#pragma once

#include "compiler/ir/ir.h"

void ir_print_function(GString *text, const IrFunction *function);
void ir_print_program(GString *text, const IrProgram *program);
