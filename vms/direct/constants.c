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
    if (form_is(form, ACTIONS_CALLING))
        facts->known &= bit_of(micro->frame) - 1;
    // Anything may run between a mark or a swap and its resume point.
    if (form_is(form, ACTIONS_OF_COROUTINES))
        facts->known = 0;
}

// An operation that is folded no longer sets the last result, so its readers get the constant.
// None of them lies beyond a label.
typedef struct {
    bool is_folded;
    Value value;
} Last;

static void simplify(const Facts *facts, Last *last, Micro *micro) {
    for (unsigned k = MICRO_FIRST; k < MICRO_OPERANDS; k++) {
        uint8_t *where = &micro->form.where[k];
        if (*where == WHERE_LAST
                ? last->is_folded
                : *where == WHERE_MEMORY && facts->known & bit_of(micro->values[k])) {
            micro->values[k] = *where == WHERE_LAST ? last->value : facts->values[micro->values[k]];
            *where = WHERE_CONSTANT;
        }
    }
    if (form_changes_last(micro->form)) {
        last->is_folded = micro_fold(micro);
        last->value = micro->values[MICRO_FIRST];
    }
}

// Gives whether something changed behind it, so that another pass is needed.
static bool pass(Micro *micros, uint32_t count, Facts *const *at, bool rewrites) {
    bool is_stale = false;
    Facts facts = {.is_reached = true};
    Last last = {0};
    for (uint32_t i = 0; i < count; i++) {
        Micro copy = micros[i], *micro = rewrites ? &micros[i] : &copy;
        if (micro->is_target) {
            meet(at[i], &facts);
            facts = *at[i];
        }
        if (!facts.is_reached)
            continue;
        simplify(&facts, &last, micro);
        step(&facts, micro);
        if (form_is(micro->form, ACTIONS_WITH_LABEL))
            is_stale |= meet(at[micro->target], &facts) && micro->target <= i;
        facts.is_reached = !form_is(micro->form, ACTIONS_ENDING);
    }
    return is_stale;
}

void micro_propagate_constants(Micro *micros, uint32_t count) {
    uint32_t targets = 0;
    bool is_stale = false; // without a loop, the pass that rewrites finds all the facts in time
    for (uint32_t i = 0; i < count; i++) {
        targets += micros[i].is_target;
        is_stale |= form_is(micros[i].form, ACTIONS_WITH_LABEL) && micros[i].target <= i;
    }
    g_autofree Facts *facts = g_new0(Facts, targets);
    g_autofree Facts **at = g_new(Facts *, count);
    for (uint32_t i = 0, next = 0; i < count; i++)
        at[i] = micros[i].is_target ? &facts[next++] : NULL;
    for (unsigned passes = 0; is_stale && passes < MOST_PASSES; passes++)
        is_stale = pass(micros, count, at, false);
    for (uint32_t i = 0; is_stale && i < targets; i++)
        facts[i] = (Facts){.is_reached = true};
    pass(micros, count, at, true);
}
