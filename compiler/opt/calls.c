#include "compiler/opt/calls.h"

// The state of Tarjan's search for strongly connected components, for one function.
typedef struct Visit {
    CallNode *node;
    struct Visit *caller, *below; // on the path from the root, and on the stack of open functions
    uint32_t index, low, next_call;
    bool is_open;
} Visit;

typedef struct {
    CallGraph *graph;
    Visit *visits, *open;
    uint32_t visited, ordered;
} Search;

static Visit *enter(Search *search, uint32_t id, Visit *caller) {
    uint32_t index = ++search->visited;
    search->visits[id] =
        (Visit){&search->graph->nodes[id], caller, search->open, index, index, 0, true};
    return search->open = &search->visits[id];
}

static void close_component(Search *search, const Visit *root) {
    bool is_cycle = search->open != root;
    for (const Visit *member = NULL; member != root; search->open = member->below) {
        member = search->open;
        search->open->is_open = false;
        member->node->component = root->index;
        member->node->is_recursive |= is_cycle;
        search->graph->order[search->ordered++] = member->node;
    }
}

static void search_from(Search *search, uint32_t id) {
    for (Visit *visit = enter(search, id, NULL); visit;) {
        if (visit->next_call == visit->node->function->call_count) {
            if (visit->low == visit->index)
                close_component(search, visit);
            else if (visit->caller)
                visit->caller->low = MIN(visit->caller->low, visit->low);
            visit = visit->caller;
            continue;
        }
        uint32_t callee = visit->node->function->calls[visit->next_call++]->callee->id;
        visit->node->is_recursive |= &search->visits[callee] == visit;
        if (!search->visits[callee].index)
            visit = enter(search, callee, visit);
        else if (search->visits[callee].is_open)
            visit->low = MIN(visit->low, search->visits[callee].index);
    }
}

CallGraph *call_graph_new(const IrProgram *program) {
    size_t count = program->function_count;
    CallGraph *graph = g_malloc0(sizeof *graph + count * (sizeof(CallNode) + sizeof(CallNode *)));
    graph->order = (CallNode **)(graph->nodes + count);
    for (uint32_t id = 0; id < program->function_count; id++) {
        graph->nodes[id].function = program->functions[id];
        IR_EACH_CALL (call, program->functions[id])
            graph->nodes[call->callee->id].caller_count++;
    }
    g_autofree Visit *visits = g_new0(Visit, program->function_count);
    Search search = {.graph = graph, .visits = visits};
    for (uint32_t id = 0; id < program->function_count; id++)
        if (!visits[id].index)
            search_from(&search, id);
    return graph;
}

void calls_remove_unused(IrProgram *program) {
    g_autofree bool *is_used = g_new0(bool, program->function_count);
    g_autofree IrFunction **work = g_new(IrFunction *, program->function_count);
    uint32_t count = 0;
    work[count++] = program->main;
    is_used[program->main->id] = true;
    while (count) {
        const IrFunction *function = work[--count];
        IR_EACH_CALL (call, function) {
            if (!is_used[call->callee->id])
                work[count++] = call->callee;
            is_used[call->callee->id] = true;
        }
    }
    IR_EACH_FUNCTION (function, program) {
        if (is_used[function->id]) {
            function->id = count++;
            program->functions[function->id] = function;
        }
    }
    program->function_count = count;
}
