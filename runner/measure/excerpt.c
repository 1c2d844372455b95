#include "runner/measure/excerpt.h"

#include <stdlib.h>

// A function or an instruction.
typedef struct {
    uint64_t heat;
    uint32_t order; // decides between those that are equally hot
    uint32_t index;
} Ranked;

static int hottest_first(const void *a, const void *b) {
    const Ranked *left = a, *right = b;
    if (left->heat != right->heat)
        return left->heat > right->heat ? -1 : 1;
    return (left->order > right->order) - (left->order < right->order);
}

static uint64_t heat_of(const Executable *executable, const Profile *profile, uint32_t index) {
    const BytecodeFunction *function = &executable->bytecode->functions[index];
    const BytecodeInstruction *code = executable->bytecode->instructions;
    uint64_t steps = 0;
    for (uint32_t i = function->first; i < function->first + function->count; i++) {
        if (profile) {
            steps += profile->entries[i].executions * row_steps(code[i].row);
        } else {
            const Source *source =
                sources_locate(executable->module->sources, code[i].position).source;
            if (source && !source->is_missing)
                return 1;
        }
    }
    return steps;
}

static ExcerptFunction *rank_functions(const Executable *executable, const Profile *profile) {
    uint32_t count = executable->bytecode->function_count;
    g_autofree Ranked *ranked = g_new(Ranked, count);
    for (uint32_t i = 0; i < count; i++)
        ranked[i] = (Ranked){heat_of(executable, profile, i), i, i};
    qsort(ranked, count, sizeof *ranked, hottest_first);
    ExcerptFunction *functions = g_new(ExcerptFunction, count);
    for (uint32_t i = 0; i < count; i++)
        functions[i] = (ExcerptFunction){ranked[i].index, 0, profile ? ranked[i].heat : 0};
    return functions;
}

Excerpt excerpt_choose(const Executable *executable, const Profile *profile,
                       uint32_t most_functions, uint32_t most_instructions) {
    const Bytecode *bytecode = executable->bytecode;
    Excerpt excerpt = {rank_functions(executable, profile),
                       g_new0(bool, bytecode->instruction_count)};
    bool is_whole = bytecode->instruction_count <= most_instructions;
    g_autofree Ranked *ranked = g_new(Ranked, bytecode->instruction_count);
    g_autofree uint32_t *rank_of = g_new(uint32_t, bytecode->function_count);
    uint32_t count = 0;
    for (uint32_t rank = 0; rank < bytecode->function_count; rank++) {
        const ExcerptFunction *next = &excerpt.functions[rank];
        if (!is_whole && (rank == most_functions || (profile && next->steps == 0)))
            break;
        rank_of[next->index] = rank;
        const BytecodeFunction *function = &bytecode->functions[next->index];
        for (uint32_t i = function->first; i < function->first + function->count; i++, count++)
            ranked[count] = (Ranked){profile ? profile->entries[i].executions : 0, count, i};
    }
    qsort(ranked, count, sizeof *ranked, hottest_first);
    for (uint32_t i = 0; i < MIN(count, most_instructions); i++) {
        excerpt.is_listed[ranked[i].index] = true;
        excerpt.functions[rank_of[bytecode->instructions[ranked[i].index].function]].listed++;
    }
    return excerpt;
}

void excerpt_clear(Excerpt *excerpt) {
    g_free(excerpt->functions);
    g_free(excerpt->is_listed);
}
