// A forward data-flow analysis, which goes over the micros until the facts at each label settle.
#include "vms/direct/analyse.h"

enum { TRACKED = 32 };

// The first slots that hold a constant on every path so far.
typedef struct {
    bool is_reached;
    uint32_t known;
    Value values[TRACKED];
} Facts;

static uint32_t bit_of(uint32_t place) {
    return place < TRACKED ? 1U << place : 0;
}

// Gives whether `there` changed.
static bool meet(Facts *there, const Facts *here) {
    if (!here->is_reached)
        return false;
    if (!there->is_reached) {
        *there = *here;
        return true;
    }
    uint32_t before = there->known;
    there->known &= here->known;
    for (uint32_t rest = there->known; rest; rest &= rest - 1)
        if (there->values[__builtin_ctz(rest)] != here->values[__builtin_ctz(rest)])
            there->known &= ~(rest & -rest);
    return there->known != before;
}

static void step(Facts *facts, const Micro *micro) {
    Form form = micro->form;
    uint32_t bit =
        form.where[MICRO_RESULT] == WHERE_MEMORY ? bit_of(micro->values[MICRO_RESULT]) : 0;
    facts->known &= ~bit;
    if (bit && form.action == ACTION_MOVE && form.where[MICRO_FIRST] == WHERE_CONSTANT) {
        facts->known |= bit;
        facts->values[micro->values[MICRO_RESULT]] = micro->values[MICRO_FIRST];
    }
    if (form.action == ACTION_CALL)
        facts->known &= bit_of(micro->values[MICRO_FIRST]) - 1;
    // Anything may run between a mark or a swap and its resume point.
    if (form_is(form, ACTIONS_OF_COROUTINES))
        facts->known = 0;
}

static void substitute(const Facts *facts, Micro *micro) {
    for (unsigned k = MICRO_FIRST; k < MICRO_OPERANDS; k++)
        if (micro->form.where[k] == WHERE_MEMORY && facts->known & bit_of(micro->values[k])) {
            micro->form.where[k] = WHERE_CONSTANT;
            micro->values[k] = facts->values[micro->values[k]];
        }
}

// Gives whether something changed behind it, so that another pass is needed.
static bool pass(Micro *micros, uint32_t count, Facts *const *at, bool rewrites) {
    bool is_stale = false;
    Facts facts = {.is_reached = true};
    for (uint32_t i = 0; i < count; i++) {
        Micro *micro = &micros[i];
        if (micro->is_target) {
            meet(at[i], &facts);
            facts = *at[i];
        }
        if (rewrites && facts.is_reached)
            substitute(&facts, micro);
        step(&facts, micro);
        if (form_is(micro->form, ACTIONS_WITH_LABEL))
            is_stale |= meet(at[micro->target], &facts) && micro->target <= i;
        facts.is_reached &= !form_is(micro->form, ACTIONS_ENDING);
    }
    return is_stale;
}

void micro_propagate_constants(Micro *micros, uint32_t count) {
    uint32_t targets = 0;
    bool has_loop = false;
    for (uint32_t i = 0; i < count; i++) {
        targets += micros[i].is_target;
        has_loop |= micros[i].form.action == ACTION_BRANCH && micros[i].target <= i;
    }
    if (!has_loop)
        return;
    g_autofree Facts *facts = g_new0(Facts, targets);
    g_autofree Facts **at = g_new(Facts *, count);
    for (uint32_t i = 0; i < count; i++)
        at[i] = micros[i].is_target ? &facts[--targets] : NULL;
    while (pass(micros, count, at, false))
        continue;
    pass(micros, count, at, true);
}
