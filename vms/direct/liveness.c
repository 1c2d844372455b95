// Which slots hold values that will be read. A data-flow analysis answers that for the first slots
// at each label, and a backward pass over the straight code between them for all.
#include "vms/direct/analyse.h"

enum { TRACKED = 62 };

// It follows the first slots, the bottom of the operand stack and the accumulator. Any other place
// that lasts counts as live wherever control leaves the straight code.
static uint64_t bit_of(const MicroCode *code, uint32_t place) {
    const Places *places = &code->places;
    if (place < MIN(places->slots, TRACKED))
        return (uint64_t)1 << place;
    if (place == places->slots && place < places->lasting)
        return (uint64_t)1 << TRACKED;
    return place == places->accumulator ? (uint64_t)1 << (TRACKED + 1) : 0;
}

static uint64_t operand_bit(const MicroCode *code, const Micro *micro, unsigned operand) {
    return micro->form.where[operand] == WHERE_SLOT ? bit_of(code, micro->values[operand]) : 0;
}

// What is live after a micro by its ways out, given what is live by falling through.
static uint64_t live_after(const MicroCode *code, const Micro *micro, uint64_t onward) {
    switch (micro->form.action) {
    case ACTION_RETURN: return 0;
    case ACTION_SWAP: return UINT64_MAX;
    case ACTION_JUMP: return code->live[micro->target];
    default:
        return form_is(micro->form, ACTIONS_WITH_LABEL) ? onward | code->live[micro->target]
                                                        : onward;
    }
}

// Gives whether anything changed, so that another pass is needed.
static bool spread_liveness(MicroCode *code) {
    bool changed = false, loops = false;
    uint64_t live = 0;
    for (const Micro *micro = micro_end(code); micro-- > micro_begin(code);) {
        live = live_after(code, micro, live) & ~operand_bit(code, micro, MICRO_RESULT);
        loops |= form_is(micro->form, ACTIONS_WITH_LABEL) && micro->target <= micro->origin;
        if (form_is(micro->form, ACTIONS_CALLING)) {
            live &= ~bit_of(code, micro->frame);
            for (uint32_t k = 0; k < micro->parameters; k++)
                live |= bit_of(code, micro->frame + k);
        }
        for (unsigned k = MICRO_FIRST; k <= MICRO_THIRD; k++)
            live |= operand_bit(code, micro, k);
        if (micro->is_target && code->live[micro->origin] != live) {
            code->live[micro->origin] = live;
            changed = true;
        }
    }
    return changed && loops;
}

void micro_find_liveness(MicroCode *code) {
    code->live = g_new0(uint64_t, code->instruction_count);
    for (unsigned passes = 0; passes < MOST_PASSES; passes++)
        if (!spread_liveness(code))
            return;
    memset(code->live, 0xff, code->instruction_count * sizeof *code->live);
}

// What the backward pass last saw happen to a place that has no bit. Time is counted in the micros
// of control that it has passed.
typedef struct {
    uint32_t time;
    bool is_read;
} Event;

typedef struct {
    const MicroCode *code;
    uint64_t live;
    Event *events;
    uint32_t time;
    uint32_t ended; // when the straight code was last seen to end
} Sweep;

static bool is_live(const Sweep *sweep, uint32_t place) {
    uint64_t bit = bit_of(sweep->code, place);
    Event event = sweep->events[place];
    if (bit)
        return sweep->live & bit;
    if (place < sweep->code->places.lasting)
        return event.is_read || event.time < sweep->time;
    return event.is_read && event.time >= sweep->ended;
}

static void note(Sweep *sweep, uint32_t place, bool is_read) {
    uint64_t bit = bit_of(sweep->code, place);
    sweep->live = is_read ? sweep->live | bit : sweep->live & ~bit;
    sweep->events[place] = (Event){sweep->time, is_read};
}

static void pass_control(Sweep *sweep, const Micro *micro) {
    sweep->live = live_after(sweep->code, micro, sweep->live);
    sweep->time++;
    if (form_is(micro->form, ACTIONS_ENDING))
        sweep->ended = sweep->time;
    if (form_is(micro->form, ACTIONS_CALLING)) {
        note(sweep, micro->frame, false);
        for (uint32_t k = 0; k < micro->parameters; k++)
            note(sweep, micro->frame + k, true);
    }
}

// Gives whether the micro is still needed.
static bool pass_result(Sweep *sweep, Micro *micro) {
    Value place = micro->values[MICRO_RESULT];
    bool is_move = micro->form.action == ACTION_MOVE;
    if (micro->form.where[MICRO_RESULT] != WHERE_SLOT)
        return micro->form.action != ACTION_NOTHING || micro->starts_cell;
    if (is_move && (!is_live(sweep, place) || micro_reads(micro, place)))
        return false;
    if (micro->form.action == ACTION_OPERATE && !is_live(sweep, place))
        micro->form.where[MICRO_RESULT] = WHERE_NONE;
    note(sweep, place, false);
    return true;
}

static void pass_operands(Sweep *sweep, Micro *micro) {
    micro->last_reads = 0;
    for (unsigned k = MICRO_FIRST; k <= MICRO_THIRD; k++)
        if (micro->form.where[k] == WHERE_SLOT) {
            micro->last_reads |= !is_live(sweep, micro->values[k]) << k;
            note(sweep, micro->values[k], true);
        }
}

void micro_sweep(MicroCode *code) {
    g_autofree Event *events = g_new0(Event, code->places.end);
    Sweep sweep = {code, .events = events};
    Micro *kept = micro_end(code);
    for (Micro *micro = kept; micro-- > micro_begin(code);) {
        if (form_is(micro->form, ACTIONS_OF_CONTROL))
            pass_control(&sweep, micro);
        if (!pass_result(&sweep, micro))
            continue;
        pass_operands(&sweep, micro);
        *--kept = *micro;
    }
    g_array_remove_range(code->micros, 0, kept - micro_begin(code));
}
