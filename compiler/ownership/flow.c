#include "compiler/ownership/flow.h"

static uint32_t add_block(Flow *flow) {
    return g_array_set_size(flow->first_edges, flow->first_edges->len + 1)->len - 1;
}

static void add_edge(Flow *flow, uint32_t from, uint32_t to) {
    uint32_t *first = &g_array_index(flow->first_edges, uint32_t, to);
    FlowEdge edge = {from, *first};
    *first = flow->edges->len;
    g_array_append_val(flow->edges, edge);
}

// A swap may lead to any resume point of its slot. An empty block stands between them all.
static uint32_t hub_of(Flow *flow, GHashTable *hubs, uint32_t slot) {
    if (!g_hash_table_contains(hubs, GUINT_TO_POINTER(slot)))
        g_hash_table_insert(hubs, GUINT_TO_POINTER(slot), GUINT_TO_POINTER(add_block(flow)));
    return GPOINTER_TO_UINT(g_hash_table_lookup(hubs, GUINT_TO_POINTER(slot)));
}

static bool ends_block(const BytecodeInstruction *instruction) {
    Control control = instruction->row->effect.control;
    return control != CONTROL_NEXT && control != CONTROL_CALL && control != CONTROL_MARK;
}

static void add_edges(Flow *flow, GHashTable *hubs, const Bytecode *bytecode,
                      const BytecodeFunction *function, uint32_t index) {
    const BytecodeInstruction *instruction = &bytecode->instructions[function->first + index];
    const Effect *effect = &instruction->row->effect;
    uint32_t block = flow->block_of[index], from = block;
    if (effect->control == CONTROL_MARK || effect->control == CONTROL_SWAP)
        from = hub_of(flow, hubs, bytecode_operand(bytecode, instruction, effect->frame));
    for (uint32_t i = bytecode_target_count(bytecode, instruction); i-- > 0;) {
        uint32_t target = bytecode_find(bytecode, bytecode_target(bytecode, instruction, i));
        add_edge(flow, from, flow->block_of[target - function->first]);
    }
    if (effect->control == CONTROL_SWAP) {
        add_edge(flow, block, from);
        add_edge(flow, from, block + 1);
    } else if (effect->control == CONTROL_BRANCH ||
               (!ends_block(instruction) && instruction[1].is_target)) {
        add_edge(flow, block, block + 1);
    }
}

Flow flow_of(const Bytecode *bytecode, const BytecodeFunction *function) {
    const BytecodeInstruction *code = &bytecode->instructions[function->first];
    Flow flow = {g_new(uint32_t, function->count), g_array_new(false, true, sizeof(uint32_t)),
                 g_array_set_size(g_array_new(false, true, sizeof(FlowEdge)), 1)};
    for (uint32_t i = 0; i < function->count; i++)
        flow.block_of[i] = i == 0 || code[i].is_target || ends_block(&code[i - 1])
                               ? add_block(&flow)
                               : flow.block_of[i - 1];
    g_autoptr(GHashTable) hubs = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < function->count; i++)
        add_edges(&flow, hubs, bytecode, function, i);
    return flow;
}

void flow_clear(Flow *flow) {
    g_free(flow->block_of);
    g_array_unref(flow->first_edges);
    g_array_unref(flow->edges);
}
