// The call graph.
#pragma once

#include "compiler/module/module.h"

// A function, or all that a call through the table with one signature may reach.
typedef struct CallNode {
    IrFunction *function; // NULL for a signature
    struct CallNode **callees;
    uint32_t callee_count, caller_count;
    uint32_t component; // the same for nodes that call each other
    bool is_recursive;
} CallNode;

typedef struct {
    uint32_t function_count, count;
    CallNode **order; // callees first; the members of a component stand together
    CallNode nodes[]; // by function id, and then by signature
} CallGraph;

CallGraph *call_graph_new(const IrProgram *program); // for the caller to free

// The index of the node that a call of either kind leads to.
static inline uint32_t call_graph_target(const CallGraph *graph, const IrValue *call) {
    return call->kind == IR_CALL ? call->callee->id : graph->function_count + call->signature->id;
}

// For each signature, a GArray of the numbers of the callables that have it, in order.
GPtrArray *calls_by_signature(const IrProgram *program);

// Gives the program its copy of the table, unless something may write to that.
void calls_copy_table(IrProgram *program, const Environment *environment);

// Turns a call of a known element into a plain call, unless it traps. It says whether it did.
bool calls_make_direct(const IrProgram *program, IrValue *call);

// Removes the functions that main cannot reach. If it can reach no call through the table, the
// callables become functions like any other.
void calls_remove_unused(IrProgram *program);
