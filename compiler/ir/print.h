// The IR as text.
#pragma once

#include "compiler/ir/ir.h"

void ir_print_function(GString *text, const IrFunction *function);
