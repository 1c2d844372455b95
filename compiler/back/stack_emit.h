// Spells out a block's stack code, from its graph and the search's choices.
#pragma once

#include "compiler/back/stack_search.h"

// Appends naive code to `out`, unless that is NULL. Places on the operand stack are PLACE_PINNED,
// and they and the depths count from the stack's bottom. Gives the steps that the code will take.
unsigned stack_emit(const Target *target, const StackGraph *graph, const StackChoice *choices,
                    Block *out);
