// Turns `t = a + b; ...; x = t` into `x = a + b; ...; t = x`, and has the micros that follow read x
// for t. That is never more work, and the move is dead unless t is needed beyond them.
#include "vms/direct/analyse.h"

static void rename_reads(Micro *micro, Value from, Value to) {
    for (unsigned k = MICRO_FIRST; k <= MICRO_THIRD; k++)
        if (micro_has_slot(micro, k, from)) {
            micro->values[k] = to;
            micro->last_reads &= ~(1U << k);
        }
}

static bool is_straight(const Micro *micro) {
    return !micro->starts_cell && !form_is(micro->form, ACTIONS_OF_CONTROL);
}

// The micro that gave `from` its value, if it could as well write `to`.
static Micro *find_producer(Micro *move, Value from, Value to) {
    for (Micro *micro = move - 1; move - micro <= PEEPHOLE && is_straight(micro); micro--) {
        if (micro_writes(micro, from))
            return micro;
        if (micro_reads(micro, to) || micro_writes(micro, to))
            break;
    }
    return NULL;
}

static void turn_round(Micro *move) {
    Value from = move->values[MICRO_FIRST], to = move->values[MICRO_RESULT];
    Micro *micro = find_producer(move, from, to);
    if (!micro)
        return;
    micro->values[MICRO_RESULT] = to;
    while (++micro < move)
        rename_reads(micro, from, to);
    move->values[MICRO_RESULT] = from;
    move->values[MICRO_FIRST] = to;
}

// Has the micros after a move read the original in place of the copy.
static void propagate(Micro *move, const Micro *end) {
    Value original = move->values[MICRO_FIRST], copy = move->values[MICRO_RESULT];
    for (Micro *micro = move + 1; micro < end && micro - move <= PEEPHOLE; micro++) {
        if (micro->starts_cell || form_is(micro->form, ACTIONS_OF_COROUTINES))
            break;
        rename_reads(micro, copy, original);
        if (micro_writes(micro, copy) || micro_writes(micro, original) ||
            form_is(micro->form, ACTIONS_LEAVING))
            break;
    }
}

// Of two places that both need the value, the operation writes the one that is more likely to
// outlive the straight code, which is not the one on the operand stack.
void micro_coalesce(MicroCode *code) {
    for (Micro *micro = micro_begin(code); micro < micro_end(code); micro++) {
        if (micro->form.action != ACTION_MOVE || micro->form.where[MICRO_FIRST] != WHERE_SLOT)
            continue;
        if (micro->last_reads || micro->values[MICRO_RESULT] < code->places.slots ||
            micro->values[MICRO_FIRST] >= code->places.lasting)
            turn_round(micro);
        propagate(micro, micro_end(code));
    }
}
