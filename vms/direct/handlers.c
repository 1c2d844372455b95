#include "vms/direct/handlers.h"

#include "vms/direct/generic.h"

// The nodes lie in an open-addressed table, by their parent and form, and a node's number is its
// place there. The table keeps room to spare: a long pattern that would crowd it is left out.
enum { TABLE_BITS = 16, TABLE_LIMIT = (3 << TABLE_BITS) / 4 };

typedef struct {
    Form form;
    uint16_t parent;
    uint16_t handler; // plus 1, or 0 for none
} Node;

struct Handlers {
    uint32_t count, node_count, first_with_access;
    bool is_used[1 << TABLE_BITS];
    Node nodes[1 << TABLE_BITS];
    uint16_t ends[1 << TABLE_BITS]; // each handler's node
};

// Where the node is, or would go. That is never 0, the root.
static uint32_t find_node(const Handlers *handlers, uint32_t parent, Form form) {
    uint64_t key = form_key(form);
    uint32_t index = form_mix(form_mix(0, parent), key) >> (64 - TABLE_BITS);
    while (index == 0 ||
           (handlers->is_used[index] && (handlers->nodes[index].parent != parent ||
                                         form_key(handlers->nodes[index].form) != key)))
        index = (index + 1) % (1 << TABLE_BITS);
    return index;
}

uint32_t handlers_step(const Handlers *handlers, uint32_t node, Form form) {
    uint32_t index = find_node(handlers, node, form);
    return handlers->is_used[index] ? index : 0;
}

uint32_t handlers_at(const Handlers *handlers, uint32_t node) {
    return handlers->nodes[node].handler - 1U;
}

uint32_t handlers_count(const Handlers *handlers) {
    return handlers->count;
}

uint32_t handlers_chunk_size(const Handlers *handlers) {
    return (handlers->count + CELL_CHUNKS - 1) / CELL_CHUNKS;
}

bool handlers_chunk_has_access(const Handlers *handlers, unsigned chunk) {
    return (chunk + 1) * handlers_chunk_size(handlers) > handlers->first_with_access;
}

Pattern handlers_pattern(const Handlers *handlers, uint32_t handler) {
    Pattern pattern = {0};
    for (uint32_t node = handlers->ends[handler]; node; node = handlers->nodes[node].parent) {
        memmove(&pattern.forms[1], &pattern.forms[0], pattern.length++ * sizeof(Form));
        pattern.forms[0] = handlers->nodes[node].form;
    }
    return pattern;
}

static void add_pattern(Handlers *handlers, const Pattern *pattern) {
    uint32_t node = 0;
    if (handlers->node_count + PATTERN_LENGTH > TABLE_LIMIT && pattern->length > 1)
        return;
    for (uint32_t i = 0; i < pattern->length; i++) {
        uint32_t child = find_node(handlers, node, pattern->forms[i]);
        if (!handlers->is_used[child]) {
            handlers->is_used[child] = true;
            handlers->nodes[child] = (Node){pattern->forms[i], node, 0};
            handlers->node_count++;
        }
        node = child;
    }
    if (!handlers->nodes[node].handler) {
        handlers->ends[handlers->count++] = node;
        handlers->nodes[node].handler = handlers->count;
    }
}

static void add_patterns(Handlers *handlers, const GArray *patterns, bool with_access) {
    for (guint i = 0; i < patterns->len; i++) {
        const Pattern *pattern = &g_array_index(patterns, Pattern, i);
        bool has_access = false;
        for (unsigned k = 0; k < pattern->length; k++)
            has_access |= form_is_access(pattern->forms[k]);
        if (has_access == with_access)
            add_pattern(handlers, pattern);
    }
}

GBytes *handlers_new(const GArray *patterns) {
    g_autoptr(GArray) forms = generic_forms();
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Pattern));
    for (guint i = 0; i < forms->len; i++)
        g_array_append_vals(all, (&(Pattern){1, {g_array_index(forms, Form, i)}}), 1);
    g_array_append_vals(all, patterns->data, patterns->len);
    Handlers *handlers = g_new0(Handlers, 1);
    add_patterns(handlers, all, false);
    handlers->first_with_access = handlers->count;
    add_patterns(handlers, all, true);
    return g_bytes_new_take(handlers, sizeof *handlers);
}
