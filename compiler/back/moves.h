// Turns moves that happen all at once into a sequence that a register machine can run.
#pragma once

#include "compiler/back/machine.h"

typedef struct {
    uint32_t to;
    Operand from;
} Move;

typedef struct {
    uint32_t registers; // a move needs one of these first slots at one end
    uint64_t kept;      // a bit for each of the first registers that must keep its value
    uint32_t lender;    // the register to save and restore if none is free
    uint32_t spare;     // this slot and the next are free
    uint32_t position;
} MoveSetting;

// No two moves have the same destination. Gives how many of the spare slots it used.
unsigned moves_emit(Block *block, const Move *moves, unsigned count, const MoveSetting *setting);
