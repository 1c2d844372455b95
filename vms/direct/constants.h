// Bytecode keeps a loop's wide constants in slots, for want of bits. A cell has room for them.
#pragma once

#include "vms/direct/micro.h"

// Needs one function's micros as place_operands does. Gives each the constant that a slot is known
// to hold, in place of the slot.
void constants_propagate(Micro *micros, uint32_t count);
