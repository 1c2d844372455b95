// Decides where each operand of one function's micros will be.
#pragma once

#include "vms/direct/micro.h"

// Above a function's slots lie its operand stack, the accumulator, and then the values inside one
// instruction. Where control joins, only the accumulator and the places below `lasting` hold
// values.
typedef struct {
    uint32_t slots, lasting, accumulator, end;
} Places;

// Needs operands that are constants, the last result, or slots in memory, and branches whose
// targets are indexes in `micros`. Turns moves that nothing reads into ACTION_NOTHING, and gives
// the first slot to live in a host register.
uint32_t place_operands(Micro *micros, uint32_t count, Places places);
