#include "vms/direct/patterns.h"

// A trie, whose edges lie in one open-addressed table.
enum { EDGE_BITS = 17 };

typedef struct {
    uint32_t parent;
    Token token;
    uint32_t handler;
} Node;

struct Handlers {
    GArray *nodes;
    GArray *ends; // the node of each handler
    uint32_t edges[1 << EDGE_BITS];
};

static Node *node_at(const Handlers *handlers, uint32_t node) {
    return &g_array_index(handlers->nodes, Node, node);
}

// The entry that holds this edge, or the empty one where it would go.
static uint32_t find_edge(const Handlers *handlers, uint32_t parent, Token token) {
    uint32_t entry =
        (uint32_t)(((uint64_t)parent << 32 | token.bits) * 0x9e3779b97f4a7c15 >> (64 - EDGE_BITS));
    for (uint32_t child; (child = handlers->edges[entry]); entry = (entry + 1) % (1 << EDGE_BITS))
        if (node_at(handlers, child)->parent == parent &&
            node_at(handlers, child)->token.bits == token.bits)
            break;
    return entry;
}

uint32_t handlers_step(const Handlers *handlers, uint32_t node, Token token) {
    return handlers->edges[find_edge(handlers, node, token)];
}

uint32_t handlers_at(const Handlers *handlers, uint32_t node) {
    return node_at(handlers, node)->handler;
}

uint32_t handlers_count(const Handlers *handlers) {
    return handlers->ends->len;
}

static void add_pattern(Handlers *handlers, const Pattern *pattern) {
    uint32_t node = 0;
    if (handlers->nodes->len + pattern->length > (3 << EDGE_BITS) / 4)
        return;
    for (uint32_t i = 0; i < pattern->length; i++) {
        Token token = pattern->tokens[i];
        if (token_commutes(token) && token.where[MICRO_FIRST] > token.where[MICRO_SECOND]) {
            token.where[MICRO_FIRST] = token.where[MICRO_SECOND];
            token.where[MICRO_SECOND] = pattern->tokens[i].where[MICRO_FIRST];
        }
        uint32_t *edge = &handlers->edges[find_edge(handlers, node, token)];
        if (*edge == 0) {
            *edge = handlers->nodes->len;
            g_array_append_vals(handlers->nodes, &(Node){node, token, HANDLER_NONE}, 1);
        }
        node = *edge;
    }
    if (node_at(handlers, node)->handler == HANDLER_NONE) {
        node_at(handlers, node)->handler = handlers->ends->len;
        g_array_append_val(handlers->ends, node);
    }
}

Pattern handlers_pattern(const Handlers *handlers, uint32_t handler) {
    Pattern pattern = {0};
    uint32_t end = g_array_index(handlers->ends, uint32_t, handler);
    for (uint32_t node = end; node; node = node_at(handlers, node)->parent)
        pattern.length++;
    for (uint32_t node = end, i = pattern.length; node; node = node_at(handlers, node)->parent)
        pattern.tokens[--i] = node_at(handlers, node)->token;
    return pattern;
}

// Two variables never share a host register. `taken` has a bit for each that is in use.
static void assign(Handlers *handlers, const Pattern *shape, Where variable, unsigned taken) {
    for (Where where = WHERE_REGISTER; where <= WHERE_MEMORY; where++) {
        if (where != WHERE_MEMORY && taken & 1U << where)
            continue;
        Pattern pattern = *shape;
        bool is_used = false;
        for (uint32_t i = 0; i < pattern.length; i++)
            for (unsigned k = 0; k < MICRO_OPERANDS; k++)
                if (pattern.tokens[i].where[k] == variable) {
                    pattern.tokens[i].where[k] = where;
                    is_used = true;
                }
        if (!is_used) {
            add_pattern(handlers, shape);
            return;
        }
        assign(handlers, &pattern, variable + 1, taken | 1U << where);
    }
}

void handlers_add_shape(Handlers *handlers, const Pattern *shape) {
    assign(handlers, shape, (Where)WHERE_VARIABLE, 0);
}

static bool has_result(Action action) {
    return action < (Action)OP_COUNT
               ? !op_is((Op)action, OP_NO_RESULT)
               : action == ACTION_MOVE || action == ACTION_MARK || action == ACTION_SWAP;
}

static unsigned arity_of(Action action) {
    if (action < ACTION_MOVE)
        return action < ACTION_BRANCH ? op_table[action].arity : 2;
    return action == ACTION_MOVE || action == ACTION_RETURN || action == ACTION_SWAP;
}

Token token_generic(Token token) {
    Action action = token.action;
    bool is_bare_return = action == ACTION_RETURN && token.where[MICRO_FIRST] == WHERE_NONE;
    unsigned arity = is_bare_return ? 0 : arity_of(action);
    return (Token){.action = action,
                   .where = {has_result(action) ? WHERE_ANY : WHERE_NONE,
                             arity > 0 ? WHERE_ANY : WHERE_NONE,
                             arity > 1 ? WHERE_ANY : WHERE_NONE}};
}

static bool is_usual(Token token) {
    const uint8_t *where = token.where;
    unsigned arity = arity_of(token.action);
    if (has_result(token.action)
            ? where[MICRO_RESULT] != WHERE_NONE && !where_is_slot(where[MICRO_RESULT])
            : where[MICRO_RESULT] != WHERE_NONE)
        return false;
    for (unsigned k = MICRO_FIRST; k < MICRO_OPERANDS; k++) {
        bool is_scale = where[k] >= WHERE_ONE;
        if ((where[k] == WHERE_NONE) != (k > arity) || where[k] == WHERE_SPARE ||
            (is_scale && (token.action != OP_SHL || k != MICRO_SECOND)))
            return false;
    }
    if (token.action >= ACTION_MOVE && has_result(token.action) &&
        where[MICRO_RESULT] == WHERE_NONE)
        return false;
    if (token.action == ACTION_SWAP)
        return where[MICRO_RESULT] == where[MICRO_FIRST];
    // Rotating by a variable, and computing with a constant first, are rare enough to be generic.
    if (token.action == OP_ROTL || token.action == OP_ROTR)
        return where[MICRO_SECOND] == WHERE_CONSTANT && where[MICRO_FIRST] != WHERE_CONSTANT;
    return where[MICRO_FIRST] != WHERE_CONSTANT || where[MICRO_SECOND] < WHERE_CONSTANT ||
           token.action >= OP_STORE8;
}

Handlers *handlers_new(void) {
    Handlers *handlers = g_new0(Handlers, 1);
    handlers->nodes = g_array_sized_new(false, true, sizeof(Node), 2 * HANDLER_BUDGET);
    handlers->ends = g_array_sized_new(false, false, sizeof(uint32_t), HANDLER_BUDGET);
    g_array_set_size(handlers->nodes, 1);
    add_pattern(handlers, &(Pattern){1, {{.action = ACTION_RETURN}}});
    for (Action action = 0; action < ACTION_COUNT; action++) {
        add_pattern(
            handlers,
            &(Pattern){
                1, {token_generic((Token){.action = action, .where[MICRO_FIRST] = WHERE_ANY})}});
        for (unsigned i = 0; i < WHERE_ANY * WHERE_ANY * WHERE_ANY; i++) {
            Token token = {
                .action = action,
                .where = {i % WHERE_ANY, i / WHERE_ANY % WHERE_ANY, i / WHERE_ANY / WHERE_ANY}};
            if (is_usual(token))
                add_pattern(handlers, &(Pattern){1, {token}});
        }
    }
    return handlers;
}

void handlers_free(Handlers *handlers) {
    if (!handlers)
        return;
    g_array_unref(handlers->nodes);
    g_array_unref(handlers->ends);
    g_free(handlers);
}
