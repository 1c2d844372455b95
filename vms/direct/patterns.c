#include "vms/direct/patterns.h"

// One open-addressed table holds both a trie's edges, by node and token, and the handlers, by node
// and registers. It keeps room to spare: a shape that would crowd it is left out.
enum { TABLE_BITS = 16, TABLE_LIMIT = (3 << TABLE_BITS) / 4, REGISTER_BITS = 3 };
#define REGISTERS_KEY ((uint64_t)1 << 63)
G_STATIC_ASSERT(CELL_REGISTERS < 1 << REGISTER_BITS &&
                REGISTER_BITS * MICRO_OPERANDS * PATTERN_LENGTH < 64);

typedef struct {
    uint64_t key;
    uint32_t node;
    uint32_t value; // a node, or a handler plus 1; 0 if the entry is empty
} Entry;

struct Handlers {
    GArray *patterns;
    uint32_t node_count;
    Entry table[1 << TABLE_BITS];
};

static uint32_t find_entry(const Handlers *handlers, uint32_t node, uint64_t key) {
    uint32_t index =
        (uint32_t)((key + ((uint64_t)node << 40 | node)) * 0x9e3779b97f4a7c15 >> (64 - TABLE_BITS));
    while (handlers->table[index].value &&
           (handlers->table[index].key != key || handlers->table[index].node != node))
        index = (index + 1) % (1 << TABLE_BITS);
    return index;
}

static uint64_t token_key(Token token) {
    uint64_t key = token.action;
    for (unsigned k = 0; k < MICRO_OPERANDS; k++)
        key = key << 8 | (where_is_slot(token.where[k]) ? WHERE_MEMORY : token.where[k]);
    return key;
}

static uint64_t registers_key(const Pattern *pattern) {
    uint64_t key = 0;
    for (uint32_t i = 0; i < pattern->length; i++)
        for (unsigned k = 0; k < MICRO_OPERANDS; k++)
            if (where_is_slot(pattern->tokens[i].where[k]))
                key = key << REGISTER_BITS | (pattern->tokens[i].where[k] - WHERE_REGISTER);
    return key | REGISTERS_KEY;
}

uint32_t handlers_step(const Handlers *handlers, uint32_t node, Token token) {
    return handlers->table[find_entry(handlers, node, token_key(token))].value;
}

uint32_t handlers_find(const Handlers *handlers, uint32_t node, const Pattern *pattern) {
    return handlers->table[find_entry(handlers, node, registers_key(pattern))].value - 1;
}

uint32_t handlers_count(const Handlers *handlers) {
    return handlers->patterns->len;
}

const Pattern *handlers_pattern(const Handlers *handlers, uint32_t handler) {
    return &g_array_index(handlers->patterns, Pattern, handler);
}

unsigned pattern_loosen(Pattern *pattern) {
    unsigned written = 1U << WHERE_MEMORY, count = 0;
    for (uint32_t i = 0; i < pattern->length; i++)
        written |= 1U << pattern->tokens[i].where[MICRO_RESULT];
    for (uint32_t i = 0; i < pattern->length; i++)
        for (uint8_t *where = &pattern->tokens[i].where[MICRO_FIRST];
             where <= &pattern->tokens[i].where[MICRO_SECOND]; where++)
            if (where_is_slot(*where) && !(written & 1U << *where)) {
                *where = WHERE_MEMORY;
                count++;
            }
    return count;
}

static uint32_t count_assignments(unsigned variables, unsigned registers) {
    if (variables == 0)
        return 1;
    return count_assignments(variables - 1, registers) +
           (registers ? registers * count_assignments(variables - 1, registers - 1) : 0);
}

uint32_t shape_cost(unsigned variables) {
    return count_assignments(variables, CELL_REGISTERS);
}

static void add_pattern(Handlers *handlers, const Pattern *pattern) {
    uint32_t node = 0;
    if (handlers->node_count + handlers->patterns->len + PATTERN_LENGTH > TABLE_LIMIT)
        return;
    for (uint32_t i = 0; i < pattern->length; i++) {
        Entry *edge = &handlers->table[find_entry(handlers, node, token_key(pattern->tokens[i]))];
        if (!edge->value)
            *edge = (Entry){token_key(pattern->tokens[i]), node, ++handlers->node_count};
        node = edge->value;
    }
    Entry *entry = &handlers->table[find_entry(handlers, node, registers_key(pattern))];
    if (!entry->value) {
        g_array_append_vals(handlers->patterns, pattern, 1);
        *entry = (Entry){registers_key(pattern), node, handlers->patterns->len};
    }
}

static bool substitute(Pattern *pattern, unsigned variable, Where where) {
    bool is_used = false;
    for (uint32_t i = 0; i < pattern->length; i++)
        for (unsigned k = 0; k < MICRO_OPERANDS; k++)
            if (pattern->tokens[i].where[k] == variable) {
                pattern->tokens[i].where[k] = where;
                is_used = true;
            }
    return is_used;
}

// Two variables never share a host register. `taken` has a bit for each that is in use.
static void assign(Handlers *handlers, const Pattern *shape, unsigned variable, unsigned taken) {
    for (Where where = WHERE_REGISTER; where <= WHERE_MEMORY; where++) {
        Pattern pattern = *shape;
        if (!substitute(&pattern, variable, where)) {
            add_pattern(handlers, shape);
            return;
        }
        if (where == WHERE_MEMORY || !(taken & 1U << where))
            assign(handlers, &pattern, variable + 1, taken | 1U << where);
    }
}

void handlers_add_shape(Handlers *handlers, const Pattern *shape) {
    assign(handlers, shape, WHERE_VARIABLE, 0);
}

static bool is_operation(Action action) {
    return action < ACTION_BRANCH;
}

static bool can_be_result(Action action, unsigned where) {
    if (where == WHERE_NONE)
        return action != ACTION_MOVE && action != ACTION_MARK && action != ACTION_SWAP;
    bool computes =
        action == ACTION_MOVE || (is_operation(action) && !op_is((Op)action, OP_NO_RESULT));
    return where == WHERE_SPARE ? computes
                                : where == WHERE_VARIABLE &&
                                      (computes || action == ACTION_MARK || action == ACTION_SWAP);
}

static bool can_be_operand(Token token, unsigned operand) {
    Action action = token.action;
    unsigned where = token.where[operand];
    unsigned arity = is_operation(action)    ? op_table[action].arity
                     : token_branches(token) ? 2
                                             : action == ACTION_MOVE || action >= ACTION_RETURN;
    if (operand > arity || where == WHERE_NONE)
        return where == WHERE_NONE && (operand > arity || action == ACTION_RETURN);
    if (where == WHERE_ONE || where == WHERE_TWO)
        return token.action == OP_SHL && operand == MICRO_SECOND;
    return where == WHERE_VARIABLE ? token.where[MICRO_RESULT] == WHERE_VARIABLE
                                   : action != ACTION_SWAP;
}

static bool is_generic(Token token) {
    return can_be_result(token.action, token.where[MICRO_RESULT]) &&
           can_be_operand(token, MICRO_FIRST) && can_be_operand(token, MICRO_SECOND) &&
           !token_wants_swap(token, token.where[MICRO_FIRST] == WHERE_VARIABLE,
                             token.where[MICRO_SECOND] == WHERE_VARIABLE);
}

Handlers *handlers_new(void) {
    static const uint8_t wheres[] = {WHERE_NONE,   WHERE_LAST,     WHERE_SPARE, WHERE_VARIABLE,
                                     WHERE_MEMORY, WHERE_CONSTANT, WHERE_ONE,   WHERE_TWO};
    enum { COUNT = G_N_ELEMENTS(wheres) };
    Handlers *handlers = g_new0(Handlers, 1);
    handlers->patterns = g_array_sized_new(false, false, sizeof(Pattern), HANDLER_BUDGET);
    for (unsigned i = 0; i < ACTION_COUNT * COUNT * COUNT * COUNT; i++) {
        Token token = {.action = i / COUNT / COUNT / COUNT,
                       .where = {wheres[i % COUNT], wheres[i / COUNT % COUNT],
                                 wheres[i / COUNT / COUNT % COUNT]}};
        if (is_generic(token))
            handlers_add_shape(handlers, &(Pattern){1, {token}});
    }
    return handlers;
}

void handlers_free(Handlers *handlers) {
    if (!handlers)
        return;
    g_array_unref(handlers->patterns);
    g_free(handlers);
}
