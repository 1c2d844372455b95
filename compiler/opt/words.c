#include "compiler/opt/words.h"

#include "compiler/ir/analyse.h"
#include "compiler/ir/edit.h"
#include "compiler/opt/calls.h"
#include "compiler/opt/memory.h"
#include "support/search.h"

typedef struct {
    uint32_t address;
    uint64_t weight;
} Candidate;

static bool is_word_access(const IrValue *value) {
    return (ir_is_op(value, OP_I32_LOAD) || ir_is_op(value, OP_I32_STORE)) &&
           ir_is_constant(ir_operand(value, 0)) && value->operands[0]->number % 4 == 0;
}

// Both sort anything that starts with an address.
static int by_address(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static int by_weight(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    return a->weight == b->weight ? by_address(left, right) : a->weight < b->weight ? 1 : -1;
}

static void choose(Words *words, const IrProgram *program) {
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(Candidate));
    IR_EACH_FUNCTION (function, program) {
        ir_analyse(function);
        IR_EACH_BLOCK (block, function) {
            uint32_t depth = (block->loop ? block->loop->depth : 0) + function->is_hot;
            uint64_t weight = 1U << 3 * MIN(depth, 4);
            IR_EACH_VALUE (value, block)
                if (is_word_access(value) && memory_cannot_trap(program, value))
                    g_array_append_vals(found, &(Candidate){value->operands[0]->number, weight}, 1);
        }
    }
    g_array_sort(found, by_address);
    Candidate *candidates = (Candidate *)found->data;
    uint32_t count = 0;
    for (uint32_t i = 0; i < found->len; i++) {
        if (count && candidates[count - 1].address == candidates[i].address)
            candidates[count - 1].weight += candidates[i].weight;
        else
            candidates[count++] = candidates[i];
    }
    g_array_sort(g_array_set_size(found, count), by_weight);
    for (; words->count < MIN(count, WORD_LIMIT); words->count++)
        words->addresses[words->count] = candidates[words->count].address;
    qsort(words->addresses, words->count, sizeof(uint32_t), by_address);
}

// The words that start before `address`.
static WordSet words_below(const Words *words, uint64_t address) {
    uint32_t count = FIRST_INDEX(i, words->count, words->addresses[i] >= address);
    return count < WORD_LIMIT ? ((WordSet)1 << count) - 1 : ~(WordSet)0;
}

WordEffect words_effect(const Words *words, const IrValue *value) {
    if (!ir_is_access(value))
        return value->kind == IR_CALL ? words->functions[value->callee->id] : (WordEffect){0};
    Extent extent = memory_extent(value);
    WordSet touched = words_below(words, extent.end) & ~words_below(words, extent.start / 4 * 4);
    if (op_is(value->op, OP_LOADS))
        return is_word_access(value) ? (WordEffect){.loads = touched}
                                     : (WordEffect){.reads = touched};
    return is_word_access(value) ? (WordEffect){.stores = touched}
                                 : (WordEffect){.writes = touched};
}

void words_add_effect(WordEffect *sum, WordEffect effect) {
    sum->loads |= effect.loads;
    sum->stores |= effect.stores;
    sum->reads |= effect.reads;
    sum->writes |= effect.writes;
}

// Functions that call each other share one summary.
static void summarise_functions(Words *words, const IrProgram *program) {
    g_autofree CallGraph *graph = call_graph_new(program);
    words->main_is_called = graph->nodes[program->main->id].caller_count;
    for (uint32_t first = 0, end = 0; first < program->function_count;) {
        WordEffect sum = {0};
        for (; end < program->function_count &&
               graph->order[end]->component == graph->order[first]->component;
             end++)
            IR_EACH_VALUE_OF (value, graph->order[end]->function)
                words_add_effect(&sum, words_effect(words, value));
        for (; first < end; first++)
            words->functions[graph->order[first]->function->id] =
                (WordEffect){.reads = sum.loads | sum.reads, .writes = sum.stores | sum.writes};
    }
}

Words *words_find(const IrProgram *program) {
    Words *words = g_malloc0(sizeof *words + program->function_count * sizeof *words->functions);
    if (program->statics_size)
        choose(words, program);
    if (words->count)
        summarise_functions(words, program);
    return words;
}
