// Asks whether an ISA can do something, by trying to select code for it.
#pragma once

#include "compiler/back/select.h"

// The values on the operand stack of a stack machine that is asked of a shuffle or a transfer.
enum { PROBE_DEPTH = 4 };

// The row that the instruction gets when it is selected on variables, or NULL.
const Row *probe_row(const Target *target, Instruction instruction);

// The rest give the units that the instruction takes on these very slots, or 0.
unsigned probe_exact(const Target *target, Instruction instruction, uint32_t depth, int growth,
                     Setting setting);
unsigned probe_move(const Target *target, uint32_t to, uint32_t from);
unsigned probe_transfer(const Target *target, Instruction transfer, int32_t reach);

// How far the ISA goes; -1 if it does not do the thing at all. `sign` is 1 for ahead, -1 for back.
int64_t probe_constants(const Target *target);
int64_t probe_slots(const Target *target, bool writing);
int64_t probe_jumps(const Target *target, int sign);
int64_t probe_calls(const Target *target, int sign);
int64_t probe_call_frames(const Target *target);
int64_t probe_coroutine_slots(const Target *target);
