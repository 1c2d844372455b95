// A row's effect as the body of its handler, which every dispatch style over bytecode shares.
#pragma once

#include "compiler/isa/isa.h"

void handler_print(GString *out, const Isa *isa, const Row *row);
