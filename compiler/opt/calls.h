// The call graph.
#pragma once

#include "compiler/ir/ir.h"

typedef struct {
    IrFunction *function;
    uint32_t caller_count; // the calls of it
    uint32_t component;    // the same for functions that call each other
    bool is_recursive;
} CallNode;

typedef struct {
    CallNode **order; // callees first; the members of a component stand together
    CallNode nodes[]; // by function id
} CallGraph;

CallGraph *call_graph_new(const IrProgram *program); // for the caller to free

// Removes the functions that main cannot reach.
void calls_remove_unused(IrProgram *program);
