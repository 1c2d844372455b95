#include "vms/direct/patterns.h"

// One open-addressed table holds both a trie's edges, by node and form, and the handlers, by node
// and registers. It keeps room to spare: a shape that would crowd it is left out.
enum { TABLE_BITS = 16, TABLE_LIMIT = (3 << TABLE_BITS) / 4, REGISTER_BITS = 3 };
#define REGISTERS_KEY ((uint64_t)1 << 63)
G_STATIC_ASSERT(CELL_REGISTERS < 1 << REGISTER_BITS &&
                REGISTER_BITS * MICRO_THIRD * PATTERN_LENGTH < 64);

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

static uint64_t form_key(Form form) {
    uint64_t key = form.action << 8 | form.op;
    for (unsigned k = 0; k < MICRO_OPERANDS; k++)
        key = key << 8 | (where_is_slot(form.where[k]) ? WHERE_MEMORY : form.where[k]);
    return key;
}

static uint64_t registers_key(const Pattern *pattern) {
    uint64_t key = 0;
    for (uint32_t i = 0; i < pattern->length; i++)
        for (unsigned k = 0; k < MICRO_THIRD; k++)
            if (where_is_slot(pattern->forms[i].where[k]))
                key = key << REGISTER_BITS | (pattern->forms[i].where[k] - WHERE_REGISTER);
    return key | REGISTERS_KEY;
}

uint32_t handlers_step(const Handlers *handlers, uint32_t node, Form form) {
    return handlers->table[find_entry(handlers, node, form_key(form))].value;
}

uint32_t handlers_find(const Handlers *handlers, uint32_t node, const Pattern *pattern) {
    return handlers->table[find_entry(handlers, node, registers_key(pattern))].value - 1;
}

uint32_t handlers_find_single(const Handlers *handlers, Form form) {
    return handlers_find(handlers, handlers_step(handlers, 0, form), &(Pattern){1, {form}});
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
        written |= 1U << pattern->forms[i].where[MICRO_RESULT];
    for (uint32_t i = 0; i < pattern->length; i++)
        for (uint8_t *where = &pattern->forms[i].where[MICRO_FIRST];
             where <= &pattern->forms[i].where[MICRO_SECOND]; where++)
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
        Entry *edge = &handlers->table[find_entry(handlers, node, form_key(pattern->forms[i]))];
        if (!edge->value)
            *edge = (Entry){form_key(pattern->forms[i]), node, ++handlers->node_count};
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
            if (pattern->forms[i].where[k] == variable) {
                pattern->forms[i].where[k] = where;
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

Handlers *handlers_new(const Repertoire *repertoire, const Pattern *shapes, size_t shape_count) {
    Handlers *handlers = g_new0(Handlers, 1);
    handlers->patterns = g_array_sized_new(false, false, sizeof(Pattern), 2 * SHAPE_HANDLERS);
    g_autoptr(GArray) forms = generic_forms(repertoire);
    for (guint i = 0; i < forms->len; i++)
        assign(handlers, &(Pattern){1, {g_array_index(forms, Form, i)}}, WHERE_VARIABLE, 0);
    uint32_t limit = handlers_count(handlers) + SHAPE_HANDLERS;
    for (size_t i = 0; i < shape_count && handlers_count(handlers) < limit; i++)
        assign(handlers, &shapes[i], WHERE_VARIABLE, 0);
    return handlers;
}

void handlers_free(Handlers *handlers) {
    g_array_unref(handlers->patterns);
    g_free(handlers);
}
