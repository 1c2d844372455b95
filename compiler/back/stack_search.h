// Chooses the order of a block's nodes, the order of each one's operands, and which results wait on
// the operand stack for their reader rather than in a local.
#pragma once

#include "compiler/back/stack_graph.h"

typedef struct {
    uint32_t node;
    uint32_t form;
    uint32_t reader; // the node that takes its result off the stack, or NO_NODE
    uint32_t turn;   // in which that node would otherwise have pushed it
} StackChoice;

// Gives a choice for each node, in the order that they are to run, for the caller to free.
StackChoice *stack_search(const Target *target, const StackGraph *graph);
