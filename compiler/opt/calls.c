#include "compiler/opt/calls.h"

#include "compiler/opt/memory.h"

// The state of Tarjan's search for strongly connected components, for one node.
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
        if (visit->next_call == visit->node->callee_count) {
            if (visit->low == visit->index)
                close_component(search, visit);
            else if (visit->caller)
                visit->caller->low = MIN(visit->caller->low, visit->low);
            visit = visit->caller;
            continue;
        }
        uint32_t callee = visit->node->callees[visit->next_call++] - search->graph->nodes;
        visit->node->is_recursive |= &search->visits[callee] == visit;
        if (!search->visits[callee].index)
            visit = enter(search, callee, visit);
        else if (search->visits[callee].is_open)
            visit->low = MIN(visit->low, search->visits[callee].index);
    }
}

GPtrArray *calls_by_signature(const IrProgram *program) {
    GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (uint32_t id = 0; id < program->signature_count; id++)
        g_ptr_array_add(lists, g_array_new(false, false, sizeof(uint32_t)));
    for (uint32_t number = 1; number < program->callable_count; number++)
        g_array_append_val(lists->pdata[program->callables[number]->signature->id], number);
    return lists;
}

static void add_callee(CallNode *caller, CallNode *callee) {
    caller->callees[caller->callee_count++] = callee;
    callee->caller_count++;
}

// The lists of callees follow each other, starting at `room`.
static void link_nodes(CallGraph *graph, const IrProgram *program, CallNode **room) {
    CallNode *node = graph->nodes;
    IR_EACH_FUNCTION (function, program) {
        node->function = function;
        node->callees = room;
        for (uint32_t i = 0; i < function->call_count; i++)
            add_callee(node, &graph->nodes[call_graph_target(graph, function->calls[i])]);
        room += node++->callee_count;
    }
    g_autoptr(GPtrArray) lists = calls_by_signature(program);
    for (uint32_t id = 0; id < lists->len; id++) {
        const GArray *numbers = lists->pdata[id];
        node->callees = room;
        for (uint32_t i = 0; i < numbers->len; i++)
            add_callee(node,
                       &graph->nodes[program->callables[g_array_index(numbers, uint32_t, i)]->id]);
        room += node++->callee_count;
    }
}

CallGraph *call_graph_new(const IrProgram *program) {
    size_t count = (size_t)program->function_count + program->signature_count;
    size_t edge_count = program->callable_count;
    IR_EACH_FUNCTION (function, program)
        edge_count += function->call_count;
    CallGraph *graph = g_malloc0(sizeof *graph + count * sizeof(CallNode) +
                                 (count + edge_count) * sizeof(CallNode *));
    graph->function_count = program->function_count;
    graph->count = count;
    graph->order = (CallNode **)(graph->nodes + count);
    link_nodes(graph, program, graph->order + count);
    g_autofree Visit *visits = g_new0(Visit, count);
    Search search = {.graph = graph, .visits = visits};
    for (uint32_t id = 0; id < count; id++)
        if (!visits[id].index)
            search_from(&search, id);
    return graph;
}

static bool may_write(const IrProgram *program, Extent extent) {
    IR_EACH_FUNCTION (function, program)
        IR_EACH_VALUE_OF (value, function)
            if (!ir_is_call(value) && extents_overlap(memory_writes(value), extent))
                return true;
    return false;
}

void calls_copy_table(IrProgram *program, const Environment *environment) {
    uint32_t start = environment->table_start, size = environment->table_size;
    if (!size || program->keeps_state || may_write(program, memory_of_globals(start, size)))
        return;
    program->table =
        ir_grow(program->arena, environment->globals + start, sizeof(Value), size, size);
    program->table_size = size;
}

bool calls_make_direct(const IrProgram *program, IrValue *call) {
    IrRange index = ir_last_operand(call)->range;
    if (index.low != index.high || index.low >= program->table_size || !program->table[index.low])
        return false;
    IrFunction *callee = program->callables[program->table[index.low]];
    if (callee->signature != call->signature)
        return false;
    call->kind = IR_CALL;
    call->callee = callee;
    call->operand_count--;
    return true;
}

typedef struct {
    bool *is_used; // by function id
    IrFunction **work;
    uint32_t count;
    bool uses_table;
} Reach;

static void reach(Reach *reached, IrFunction *function) {
    if (!reached->is_used[function->id])
        reached->work[reached->count++] = function;
    reached->is_used[function->id] = true;
}

static void reach_table(Reach *reached, const IrProgram *program) {
    for (uint32_t number = 1; !reached->uses_table && number < program->callable_count; number++)
        reach(reached, program->callables[number]);
    reached->uses_table = true;
}

void calls_remove_unused(IrProgram *program) {
    g_autofree bool *is_used = g_new0(bool, program->function_count);
    g_autofree IrFunction **work = g_new(IrFunction *, program->function_count);
    Reach reached = {is_used, work, 0, false};
    reach(&reached, program->main);
    while (reached.count) {
        const IrFunction *function = work[--reached.count];
        for (uint32_t i = 0; i < function->call_count; i++) {
            if (function->calls[i]->kind == IR_CALL)
                reach(&reached, function->calls[i]->callee);
            else
                reach_table(&reached, program);
        }
    }
    uint32_t count = 0;
    IR_EACH_FUNCTION (function, program) {
        if (!reached.uses_table)
            function->signature = NULL;
        if (is_used[function->id]) {
            function->id = count++;
            program->functions[function->id] = function;
        }
    }
    program->function_count = count;
    if (!reached.uses_table)
        program->callable_count = 0;
}
