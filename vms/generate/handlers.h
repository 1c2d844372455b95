// A row's effect as the body of its handler, which every dispatch style over bytecode shares.
#pragma once

#include "vms/generate/variants.h"

void handler_print(GString *out, const Variants *variants, const Row *row, unsigned variant);
