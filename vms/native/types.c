// Arithmetic has its types from the table of operations. All else only carries bits, and is a node
// in a graph of where bits flow: phis, selects, whole loads, globals, parameters and results.
//
// A node is wide if high bits can both reach it and be read from it. It is a float if the
// operations that touch it mostly take it for one. If none does, it follows the nearest node that
// has decided, so a reinterpretation costs one move where it stands, and changes no type far away.
#include "vms/native/types.h"

#include "compiler/ir/edit.h"

#include <math.h>

typedef enum { FORWARD, BACKWARD, DIRECTIONS } Direction;

typedef struct Node Node;

typedef struct Flow {
    Node *node;
    struct Flow *next;
} Flow;

struct Node {
    Flow *flows[DIRECTIONS];
    bool high_bits[DIRECTIONS]; // they come forward from a source, and back from a reader
    float votes[TYPE_F64 + 1];
    ValueType type;
};

typedef struct {
    Arena *arena;
    GPtrArray *nodes;
    Node ***functions, ***signatures; // by id: the parameters' nodes, and then the result's
    Node ***values;                   // by function and id; NULL for a value that is no carrier
} Graph;

static Node *node_new(Graph *graph) {
    Node *node = ARENA_NEW(graph->arena, Node, 1);
    g_ptr_array_add(graph->nodes, node);
    return node;
}

static Node **prototype_new(Graph *graph, uint32_t parameter_count) {
    Node **nodes = ARENA_NEW(graph->arena, Node *, parameter_count + 1);
    for (uint32_t i = 0; i <= parameter_count; i++)
        nodes[i] = node_new(graph);
    return nodes;
}

static Node **callee_nodes(const Graph *graph, const IrValue *call) {
    return call->kind == IR_CALL ? graph->functions[call->callee->id]
                                 : graph->signatures[call->signature->id];
}

static uint32_t argument_count(const IrValue *call) {
    return call->operand_count - (call->kind == IR_CALL_TABLE);
}

static bool carries(Op op) {
    ValueType result = op_table[op].result;
    return op_is(op, OP_LOADS) ? 8 * op_width(op) == type_bits(result)
                               : !op_is(op, OP_ARITHMETIC) && result == TYPE_I64;
}

static Node *carrier(Graph *graph, const IrFunction *function, const IrValue *value) {
    if (value->kind == IR_PARAMETER)
        return graph->functions[function->id][value->number];
    if (ir_is_call(value))
        return callee_nodes(graph, value)[argument_count(value)];
    if (value->kind == IR_PHI || ir_is_op(value, OP_SELECT))
        return node_new(graph);
    if (value->kind != IR_OPERATION || !carries(value->op))
        return NULL;
    Node *node = node_new(graph);
    node->high_bits[FORWARD] = op_table[value->op].result == TYPE_I64;
    return node;
}

// One operand of a value.
typedef struct {
    const IrValue *value;
    Node *node;
    float weight;
} Use;

static Use use_of(Node **nodes, const IrValue *user, uint32_t index) {
    enum { DEEPEST = 8, BITS_FOR_EACH_LOOP = 3 };
    const IrValue *value = user->operands[index];
    const IrLoop *loop = ir_block_of_use(user, index)->loop;
    return (Use){value, ir_is_constant(value) ? NULL : nodes[value->id],
                 ldexpf(1, loop ? BITS_FOR_EACH_LOOP * MIN(loop->depth, DEEPEST) : 0)};
}

static void link_nodes(Graph *graph, Node *from, Direction direction, Node *to) {
    Flow *flow = ARENA_NEW(graph->arena, Flow, 1);
    *flow = (Flow){to, from->flows[direction]};
    from->flows[direction] = flow;
}

static void flow_into(Graph *graph, Use use, Node *sink) {
    if (use.node) {
        link_nodes(graph, use.node, FORWARD, sink);
        link_nodes(graph, sink, BACKWARD, use.node);
    } else if (ir_is_constant(use.value)) {
        sink->high_bits[FORWARD] |= use.value->number > UINT32_MAX;
    } else {
        ValueType type = op_table[use.value->op].result;
        sink->high_bits[FORWARD] |= type_bits(type) == 64;
        sink->votes[type] += use.weight;
    }
}

// Memory and globals take a float as readily as an integer, so they have no vote.
static void read_as(Use use, ValueType type, bool has_vote) {
    if (!use.node)
        return;
    use.node->high_bits[BACKWARD] |= type_bits(type) == 64;
    use.node->votes[type] += has_vote ? use.weight : 0;
}

static void add_uses(Graph *graph, const IrFunction *function, const IrValue *user) {
    Node **nodes = graph->values[function->id];
    for (uint32_t i = 0; i < user->operand_count; i++) {
        Use use = use_of(nodes, user, i);
        if (user->kind == IR_PHI || (ir_is_op(user, OP_SELECT) && i < 2))
            flow_into(graph, use, nodes[user->id]);
        else if (ir_is_call(user) && i < argument_count(user))
            flow_into(graph, use, callee_nodes(graph, user)[i]);
        else if (user->kind == IR_RETURN)
            flow_into(graph, use, graph->functions[function->id][function->parameter_count]);
        else if (user->kind == IR_OPERATION)
            read_as(use, op_table[user->op].operands[i],
                    i == 0 || !op_is(user->op, OP_STORES | OP_WRITES_GLOBALS));
        else
            read_as(use, ir_is_call(user) ? TYPE_I32 : TYPE_I64, true);
    }
}

static void build_graph(Graph *graph, const IrProgram *program) {
    graph->signatures = ARENA_NEW(graph->arena, Node **, program->signature_count);
    graph->functions = ARENA_NEW(graph->arena, Node **, program->function_count);
    graph->values = ARENA_NEW(graph->arena, Node **, program->function_count);
    for (uint32_t i = 0; i < program->signature_count; i++)
        graph->signatures[i] = prototype_new(graph, program->signatures[i].parameter_count);
    IR_EACH_FUNCTION (function, program)
        graph->functions[function->id] = function->signature
                                             ? graph->signatures[function->signature->id]
                                             : prototype_new(graph, function->parameter_count);
    IR_EACH_FUNCTION (function, program) {
        graph->values[function->id] = ARENA_NEW(graph->arena, Node *, function->value_count);
        IR_EACH_VALUE_OF (value, function)
            graph->values[function->id][value->id] = carrier(graph, function, value);
        IR_EACH_VALUE_OF (value, function)
            add_uses(graph, function, value);
    }
}

static void spread_high_bits(const Graph *graph, Direction direction) {
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    for (unsigned i = 0; i < graph->nodes->len; i++)
        if (((Node *)graph->nodes->pdata[i])->high_bits[direction])
            g_ptr_array_add(queue, graph->nodes->pdata[i]);
    for (unsigned i = 0; i < queue->len; i++) {
        for (Flow *flow = ((Node *)queue->pdata[i])->flows[direction]; flow; flow = flow->next) {
            if (!flow->node->high_bits[direction])
                g_ptr_array_add(queue, flow->node);
            flow->node->high_bits[direction] = true;
        }
    }
}

static ValueType of_its_width(const Node *node, bool is_float) {
    if (node->high_bits[FORWARD] && node->high_bits[BACKWARD])
        return is_float ? TYPE_F64 : TYPE_I64;
    return is_float ? TYPE_F32 : TYPE_I32;
}

static void decide_types(const Graph *graph) {
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    for (unsigned i = 0; i < graph->nodes->len; i++) {
        Node *node = graph->nodes->pdata[i];
        float as_float = node->votes[of_its_width(node, true)];
        float as_integer = node->votes[TYPE_I32] + node->votes[TYPE_I64];
        if (as_float + as_integer > 0) {
            node->type = of_its_width(node, as_float >= as_integer);
            g_ptr_array_add(queue, node);
        }
    }
    for (unsigned i = 0; i < queue->len; i++) {
        const Node *decided = queue->pdata[i];
        for (Direction direction = 0; direction < DIRECTIONS; direction++) {
            for (Flow *flow = decided->flows[direction]; flow; flow = flow->next) {
                Node *node = flow->node;
                if (node->type != TYPE_NONE)
                    continue;
                node->type = of_its_width(node, decided->type == of_its_width(node, true));
                g_ptr_array_add(queue, node);
            }
        }
    }
}

static ValueType type_of(const Node *node) {
    return node->type != TYPE_NONE ? node->type : of_its_width(node, false);
}

static Prototype prototype_of(Arena *arena, Node **nodes, uint32_t count, bool has_result) {
    ValueType *parameters = ARENA_NEW(arena, ValueType, count);
    for (uint32_t i = 0; i < count; i++)
        parameters[i] = type_of(nodes[i]);
    return (Prototype){has_result ? type_of(nodes[count]) : TYPE_NONE, count, parameters};
}

static ValueType *value_types(Arena *arena, const IrFunction *function, Node **nodes) {
    ValueType *types = ARENA_NEW(arena, ValueType, function->value_count);
    IR_EACH_VALUE_OF (value, function)
        if (ir_has_result(value))
            types[value->id] =
                nodes[value->id] ? type_of(nodes[value->id]) : op_table[value->op].result;
    return types;
}

Types *types_infer(const IrProgram *program) {
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    Graph graph = {arena_new(), .nodes = nodes};
    build_graph(&graph, program);
    spread_high_bits(&graph, FORWARD);
    spread_high_bits(&graph, BACKWARD);
    decide_types(&graph);

    Arena *arena = arena_new();
    Types *types = ARENA_NEW(arena, Types, 1);
    *types = (Types){arena, ARENA_NEW(arena, Prototype, program->function_count),
                     ARENA_NEW(arena, Prototype, program->signature_count),
                     ARENA_NEW(arena, ValueType *, program->function_count)};
    for (uint32_t i = 0; i < program->signature_count; i++)
        types->signatures[i] =
            prototype_of(arena, graph.signatures[i], program->signatures[i].parameter_count,
                         program->signatures[i].has_result);
    IR_EACH_FUNCTION (function, program) {
        uint32_t id = function->id;
        types->functions[id] = prototype_of(arena, graph.functions[id], function->parameter_count,
                                            function->has_result);
        types->values[id] = value_types(arena, function, graph.values[id]);
    }
    arena_free(graph.arena);
    return types;
}

void types_free(Types *types) {
    arena_free(types->arena);
}
