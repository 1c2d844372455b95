// The basic blocks of a function's bytecode, and the ways between them.
#pragma once

#include "compiler/bytecode/bytecode.h"

typedef struct {
    uint32_t from;
    uint32_t next; // the next edge into the same block; edge 0 is none
} FlowEdge;

// Block 0 is the entry. A call does not end a block.
typedef struct {
    uint32_t *block_of;  // by instruction, from the function's first
    GArray *first_edges; // of uint32_t, by the block that they lead into
    GArray *edges;
} Flow;

Flow flow_of(const Bytecode *bytecode, const BytecodeFunction *function);
void flow_clear(Flow *flow);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flow, flow_clear)

#define FLOW_EACH_EDGE_INTO(edge, flow, block)                                                     \
    for (const FlowEdge *edge##_none = (FlowEdge *)(flow)->edges->data,                            \
                        *edge = edge##_none + g_array_index((flow)->first_edges, uint32_t, block); \
         edge != edge##_none; edge = edge##_none + edge->next)
