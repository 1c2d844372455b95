#include "compiler/opt/words.h"

#include "compiler/ir/analyse.h"
#include "compiler/ops/host.h"
#include "support/search.h"

static bool is_word_access(const IrValue *value) {
    if (!(memory_is_get(value) || memory_is_put(value)) || !ir_is_constant(ir_operand(value, 0)))
        return false;
    if (!ir_is_access(value))
        return value->operands[0]->number >= HOST_ARGUMENTS;
    unsigned width = op_width(value->op);
    return width >= 4 && !op_is(value->op, OP_SIGN_EXTENDS) && !value->offset &&
           value->operands[0]->number % width == 0;
}

static int by_extent(const void *left, const void *right) {
    Extent a = ((const Word *)left)->extent, b = ((const Word *)right)->extent;
    return a.start != b.start ? (a.start > b.start) - (a.start < b.start)
                              : (a.end > b.end) - (a.end < b.end);
}

static int by_weight(const void *left, const void *right) {
    const Word *a = left, *b = right;
    return a->weight == b->weight ? by_extent(left, right) : a->weight < b->weight ? 1 : -1;
}

// One for each access.
static GArray *find_candidates(const IrProgram *program) {
    GArray *found = g_array_new(false, false, sizeof(Word));
    IR_EACH_FUNCTION (function, program) {
        ir_analyse(function);
        IR_EACH_BLOCK (block, function) {
            uint32_t depth = (block->loop ? block->loop->depth : 0) + function->is_hot;
            IR_EACH_VALUE (value, block) {
                if (!is_word_access(value) || !memory_cannot_trap(program, value))
                    continue;
                Word word = {memory_extent(value), memory_is_get(value) && !ir_is_narrow(value),
                             1U << 3 * MIN(depth, 4)};
                g_array_append_val(found, word);
            }
        }
    }
    return found;
}

static void add_if_apart(Words *words, const Word *word) {
    for (uint32_t i = 0; i < words->count; i++)
        if (extents_overlap(words->items[i].extent, word->extent))
            return;
    words->items[words->count++] = *word;
}

static void choose(Words *words, const IrProgram *program) {
    g_autoptr(GArray) found = find_candidates(program);
    g_array_sort(found, by_extent);
    Word *candidates = (Word *)found->data;
    uint32_t count = 0;
    for (uint32_t i = 0; i < found->len; i++) {
        if (count && by_extent(&candidates[count - 1], &candidates[i]) == 0) {
            candidates[count - 1].weight += candidates[i].weight;
            candidates[count - 1].is_wide |= candidates[i].is_wide;
        } else {
            candidates[count++] = candidates[i];
        }
    }
    g_array_sort(g_array_set_size(found, count), by_weight);
    for (uint32_t i = 0; i < count && words->count < WORD_LIMIT; i++)
        add_if_apart(words, &candidates[i]);
    qsort(words->items, words->count, sizeof(Word), by_extent);
}

void words_insert_access(IrFunction *function, IrValue *before, const Word *word, bool store_too) {
    uint64_t start = word->extent.start;
    bool is_global = start >= MEMORY_GLOBALS, is_long = word->extent.end - start == sizeof(Value);
    Op get = is_global ? OP_GLOBAL_GET : is_long ? OP_I64_LOAD : OP_I32_LOAD;
    Op put = is_global ? OP_GLOBAL_SET : is_long ? OP_I64_STORE : OP_I32_STORE;
    IrValue *place =
        ir_constant(function, is_global ? (start - MEMORY_GLOBALS) / sizeof(Value) : start);
    IrValue *load = ir_insert_operation(function, before, get, place, NULL);
    if (is_global && !word->is_wide)
        load->range = ir_range_of_type(TYPE_I32);
    if (store_too)
        ir_insert_operation(function, before, put, place, load);
}

static WordSet first_words(uint32_t count) {
    return count < WORD_LIMIT ? ((WordSet)1 << count) - 1 : ~(WordSet)0;
}

static WordSet words_within(const Words *words, Extent extent) {
    if (extent.start >= extent.end)
        return 0;
    const Word *items = words->items;
    return first_words(FIRST_INDEX(i, words->count, items[i].extent.start >= extent.end)) &
           ~first_words(FIRST_INDEX(i, words->count, items[i].extent.end > extent.start));
}

// A call through the table also reads that, among the globals.
static WordEffect effect_of_call(const Words *words, const IrValue *call) {
    WordEffect effect = words->calls[call_graph_target(words->graph, call)];
    if (call->kind == IR_CALL_TABLE)
        effect.reads |= words_within(words, (Extent){MEMORY_GLOBALS, UINT64_MAX});
    return effect;
}

WordEffect words_effect(const Words *words, const IrValue *value) {
    if (ir_is_call(value))
        return effect_of_call(words, value);
    if (!ir_has_flags(value, OP_ORDERED))
        return (WordEffect){0};
    WordSet reads = words_within(words, memory_reads(value));
    WordSet writes = words_within(words, memory_writes(value));
    bool is_exact = (reads | writes) && is_word_access(value) &&
                    by_extent(&words->items[__builtin_ctzll(reads | writes)],
                              &(Word){.extent = memory_extent(value)}) == 0;
    return is_exact ? (WordEffect){.loads = reads, .stores = writes}
                    : (WordEffect){.reads = reads, .writes = writes};
}

void words_add_effect(WordEffect *sum, WordEffect effect) {
    sum->loads |= effect.loads;
    sum->stores |= effect.stores;
    sum->reads |= effect.reads;
    sum->writes |= effect.writes;
}

static void add_node(const Words *words, WordEffect *sum, const CallNode *node) {
    if (node->function) {
        IR_EACH_VALUE_OF (value, node->function)
            words_add_effect(sum, words_effect(words, value));
        return;
    }
    for (uint32_t i = 0; i < node->callee_count; i++)
        words_add_effect(sum, words->calls[node->callees[i] - words->graph->nodes]);
}

// Functions that call each other share one summary.
static void summarise_calls(Words *words) {
    const CallGraph *graph = words->graph;
    for (uint32_t first = 0, end = 0; first < graph->count;) {
        WordEffect sum = {0};
        for (; end < graph->count && graph->order[end]->component == graph->order[first]->component;
             end++)
            add_node(words, &sum, graph->order[end]);
        for (; first < end; first++)
            words->calls[graph->order[first] - graph->nodes] =
                (WordEffect){.reads = sum.loads | sum.reads, .writes = sum.stores | sum.writes};
    }
}

Words *words_find(const IrProgram *program) {
    CallGraph *graph = call_graph_new(program);
    Words *words = g_malloc0(sizeof *words + graph->count * sizeof *words->calls);
    words->graph = graph;
    words->main_is_called = graph->nodes[program->main->id].caller_count;
    choose(words, program);
    if (words->count)
        summarise_calls(words);
    return words;
}

void words_free(Words *words) {
    g_free(words->graph);
    g_free(words);
}
