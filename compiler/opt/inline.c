// Decides which calls to inline, callees first. Only sizes in the IR and the call graph and loops
// count, so every machine makes the same calls. Recursion always remains recursion.
#include "compiler/opt/calls.h"
#include "compiler/opt/passes.h"
#include "compiler/opt/size.h"
#include "compiler/opt/splice.h"

// The largest callee to inline, beyond the size of the call itself.
typedef struct {
    uint32_t when_hot, in_loop;
    uint32_t sole, sole_in_loop; // where this is its only call, so that the code does not grow
    uint32_t into_itself;
} Limits;

enum {
    CALLER_LIMIT = 2000,
    RECURSIVE_CALLER_LIMIT = 200, // its frame is paid for at every level
    CALL_SIZE = 3,                // the call, the return and moving the result
    BASE_BUDGET = 5000,
    BUDGET_SHARE = 16, // beyond that, a round lets a program grow by this part of its size
};

typedef struct {
    IrProgram *program;
    const CallGraph *graph;
    const Limits *limits;
    uint32_t *sizes; // by function id; 0 until it is asked for
    int64_t budget;  // for all copying that is larger than the call it replaces
} Inliner;

static uint32_t size_of(Inliner *inliner, const IrFunction *function) {
    uint32_t *size = &inliner->sizes[function->id];
    return *size ?: (*size = size_of_function(function));
}

static void find_hot_functions(const CallGraph *graph) {
    g_autofree bool *is_hot = g_new0(bool, graph->count);
    for (uint32_t i = graph->count; i-- > 0;) {
        const CallNode *node = graph->order[i];
        IrFunction *function = node->function;
        bool repeats = is_hot[node - graph->nodes] || node->is_recursive;
        if (function) {
            repeats = function->is_hot |= repeats;
            if (function->call_count)
                ir_analyse(function);
        }
        for (uint32_t j = 0; j < node->callee_count; j++)
            is_hot[node->callees[j] - graph->nodes] |=
                repeats || (function && function->calls[j]->block->loop);
    }
}

// Recursion that branches is where most calls are leaves, which then need no call.
static uint32_t count_own_calls(const CallNode *node) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < MIN(node->callee_count, RECURSIVE_CALLER_LIMIT); i++)
        count += node->callees[i] == node;
    return count;
}

static uint32_t size_limit(const Inliner *inliner, const CallNode *caller, const CallNode *callee,
                           bool is_in_loop) {
    const Limits *limits = inliner->limits;
    if (callee == caller)
        return is_in_loop || count_own_calls(caller) > 1 ? limits->into_itself : 0;
    bool repeats = is_in_loop || caller->is_recursive;
    uint32_t limit = repeats ? limits->in_loop : caller->function->is_hot ? limits->when_hot : 0;
    return callee->caller_count > 1 ? limit
                                    : MAX(limit, repeats ? limits->sole_in_loop : limits->sole);
}

static bool should_inline(Inliner *inliner, const CallNode *caller, const IrValue *call,
                          uint32_t caller_size) {
    const CallNode *callee = &inliner->graph->nodes[call->callee->id];
    uint32_t size = size_of(inliner, call->callee), saved = CALL_SIZE + call->operand_count;
    if (callee->is_recursive &&
        (callee->component != caller->component || !inliner->limits->into_itself))
        return false;
    if (size <= saved && !callee->is_recursive)
        return true;
    uint32_t growth = callee->caller_count > 1 || callee->is_recursive ? size : 0;
    if (ir_ends_in_trap(call->block) ||
        size > saved + size_limit(inliner, caller, callee, call->block->loop) ||
        growth > inliner->budget ||
        caller_size + size > (caller->is_recursive ? RECURSIVE_CALLER_LIMIT : CALLER_LIMIT))
        return false;
    inliner->budget -= growth;
    return true;
}

static void inline_into(Inliner *inliner, const CallNode *node) {
    IrFunction *function = node->function, *snapshot = NULL;
    uint32_t size = size_of(inliner, function);
    inliner->budget += size / BUDGET_SHARE;
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (int in_loop = 1; in_loop >= 0; in_loop--) { // loops have first claim on the room
        IR_EACH_CALL (call, function) {
            if ((call->block->loop != NULL) != in_loop || !should_inline(inliner, node, call, size))
                continue;
            size += size_of(inliner, call->callee);
            g_ptr_array_add(chosen, call);
            if (call->callee == function && !snapshot)
                snapshot = splice_snapshot(function);
        }
    }
    for (uint32_t i = chosen->len; i-- > 0;) {
        IrValue *call = chosen->pdata[i];
        if (call->callee == function)
            call->callee = snapshot;
        splice_call(function, call);
    }
    if (chosen->len) {
        opt_clean_up(inliner->program, function);
        inliner->sizes[function->id] = size_of_function(function);
    }
}

static void inline_calls(IrProgram *program, const Limits *limits) {
    g_autofree CallGraph *graph = call_graph_new(program);
    g_autofree uint32_t *sizes = g_new0(uint32_t, program->function_count);
    Inliner inliner = {program, graph, limits, sizes, BASE_BUDGET};

    find_hot_functions(graph);
    for (uint32_t i = 0; i < graph->count; i++)
        if (graph->order[i]->function)
            inline_into(&inliner, graph->order[i]);
    calls_remove_unused(program);
}

void opt_inline_small(IrProgram *program) {
    inline_calls(program, &(Limits){.when_hot = 4, .in_loop = 8, .sole = 8});
}

// The second round sees the calls that the first has brought into loops.
void opt_inline(IrProgram *program) {
    Limits limits = {.when_hot = 16, .in_loop = 32, .sole = 30, .sole_in_loop = 300};
    inline_calls(program, &limits);
    limits.into_itself = 24;
    inline_calls(program, &limits);
}
