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
    uint32_t bit = form.where[MICRO_RESULT] == WHERE_SLOT ? bit_of(micro->values[MICRO_RESULT]) : 0;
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

// The places inside an instruction are too far up to be tracked, so the latest constant that went
// to any place is known as well.
typedef struct {
    bool is_known;
    Value place, value;
} Latest;

static void simplify(const Facts *facts, Latest *latest, Micro *micro) {
    Form *form = &micro->form;
    for (unsigned k = MICRO_FIRST; k <= MICRO_THIRD; k++) {
        bool is_latest = latest->is_known && micro_has_slot(micro, k, latest->place);
        if (is_latest ||
            (form->where[k] == WHERE_SLOT && facts->known & bit_of(micro->values[k]))) {
            micro->values[k] = is_latest ? latest->value : facts->values[micro->values[k]];
            form->where[k] = WHERE_CONSTANT;
        }
    }
    if (micro_fold(micro))
        *latest = (Latest){true, micro->values[MICRO_RESULT], micro->values[MICRO_FIRST]};
    else if (micro->starts_cell || form_is(*form, ACTIONS_OF_CONTROL) ||
             micro_writes(micro, latest->place))
        latest->is_known = false;
}

// Gives whether something changed behind it, so that another pass is needed.
static bool pass(MicroCode *code, Facts *const *at, bool rewrites) {
    bool is_stale = false;
    Facts facts = {.is_reached = true};
    Latest latest = {0};
    for (Micro *next = micro_begin(code); next < micro_end(code); next++) {
        Micro copy = *next, *micro = rewrites ? next : &copy;
        if (micro->is_target) {
            meet(at[micro->origin], &facts);
            facts = *at[micro->origin];
        }
        if (!facts.is_reached)
            continue;
        simplify(&facts, &latest, micro);
        step(&facts, micro);
        if (form_is(micro->form, ACTIONS_WITH_LABEL))
            is_stale |= meet(at[micro->target], &facts) && micro->target <= micro->origin;
        facts.is_reached = !form_is(micro->form, ACTIONS_ENDING);
    }
    return is_stale;
}

void micro_propagate_constants(MicroCode *code) {
    uint32_t targets = 0;
    bool is_stale = false; // without a loop, the pass that rewrites finds all the facts in time
    for (const Micro *micro = micro_begin(code); micro < micro_end(code); micro++) {
        targets += micro->is_target;
        is_stale |= form_is(micro->form, ACTIONS_WITH_LABEL) && micro->target <= micro->origin;
    }
    g_autofree Facts *facts = g_new0(Facts, targets);
    g_autofree Facts **at = g_new(Facts *, code->instruction_count);
    Facts *next = facts;
    for (const Micro *micro = micro_begin(code); micro < micro_end(code); micro++)
        if (micro->is_target)
            at[micro->origin] = next++;
    for (unsigned passes = 0; is_stale && passes < MOST_PASSES; passes++)
        is_stale = pass(code, at, false);
    for (uint32_t i = 0; is_stale && i < targets; i++)
        facts[i] = (Facts){.is_reached = true};
    pass(code, at, true);
}
