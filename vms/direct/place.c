// Two backward passes find the results that need not reach their slots: those that nothing reads
// but as the last result, and those that die soon enough for the spare register. Then the hottest
// neighbouring slots get the remaining host registers.
#include "vms/direct/analyse.h"

#include "vms/direct/generic.h"

enum { TRACKED = 62, SPARE_REACH = 8 };

// Where the backward pass has seen a place's present value read.
typedef struct {
    uint32_t epoch; // the entry holds only if this is the pass's
    uint32_t furthest;
} Reads;

typedef struct {
    Micro *micros;
    uint32_t count;
    Places places;
    uint64_t *live; // at each target
    Reads *reads;
    uint32_t epoch;
    uint64_t pinned;     // needed at home, beyond the straight run of code
    uint32_t spare_free; // the spare register is free up to this micro
} Placer;

// Liveness follows the first slots, the bottom of the operand stack and the accumulator. Any other
// place that lasts counts as live.
static uint64_t bit_of(const Placer *placer, uint32_t place) {
    const Places *places = &placer->places;
    if (place < MIN(places->slots, TRACKED))
        return (uint64_t)1 << place;
    if (place == places->slots && place < places->lasting)
        return (uint64_t)1 << TRACKED;
    return place == places->accumulator ? (uint64_t)1 << (TRACKED + 1) : 0;
}

static bool is_slot(const Micro *micro, unsigned operand) {
    return micro->form.where[operand] == WHERE_MEMORY;
}

// What is live after a micro by its ways out, given what is live by falling through.
static uint64_t live_after(const Placer *placer, const Micro *micro, uint64_t onward) {
    switch (micro->form.action) {
    case ACTION_RETURN: return 0;
    case ACTION_SWAP: return UINT64_MAX;
    case ACTION_JUMP: return placer->live[micro->target];
    default:
        return form_is(micro->form, ACTIONS_WITH_LABEL) ? onward | placer->live[micro->target]
                                                        : onward;
    }
}

// Gives whether anything changed, so that another pass is needed.
static bool spread_liveness(Placer *placer) {
    bool changed = false;
    uint64_t live = 0;
    for (uint32_t i = placer->count; i-- > 0;) {
        const Micro *micro = &placer->micros[i];
        live = live_after(placer, micro, live);
        live &= ~(is_slot(micro, MICRO_RESULT) ? bit_of(placer, micro->values[MICRO_RESULT]) : 0);
        if (form_is(micro->form, ACTIONS_CALLING)) {
            live &= ~bit_of(placer, micro->frame);
            for (uint32_t k = 0; k < micro->parameters; k++)
                live |= bit_of(placer, micro->frame + k);
        }
        for (unsigned k = MICRO_FIRST; k < MICRO_OPERANDS; k++)
            live |= is_slot(micro, k) ? bit_of(placer, micro->values[k]) : 0;
        if (micro->is_target && placer->live[i] != live) {
            placer->live[i] = live;
            changed = true;
        }
    }
    return changed;
}

static void find_liveness(Placer *placer) {
    for (unsigned passes = 0; passes < MOST_PASSES; passes++)
        if (!spread_liveness(placer))
            return;
    for (uint32_t i = 0; i < placer->count; i++)
        placer->live[i] = UINT64_MAX;
}

// A micro that cannot read the spare counts as too far away for it.
static void note_read(Placer *placer, uint32_t place, uint32_t index) {
    if (generic_rank(placer->micros[index].form) != RANK_CORE)
        placer->reads[place] = (Reads){placer->epoch, UINT32_MAX};
    else if (placer->reads[place].epoch != placer->epoch)
        placer->reads[place] = (Reads){placer->epoch, index};
}

static void use_spare(Placer *placer, uint32_t index, uint32_t furthest) {
    uint32_t place = placer->micros[index].values[MICRO_RESULT];
    placer->micros[index].form.where[MICRO_RESULT] = WHERE_SPARE;
    for (Micro *reader = &placer->micros[index + 1]; reader <= &placer->micros[furthest]; reader++)
        for (unsigned k = MICRO_FIRST; k < MICRO_OPERANDS; k++)
            if (is_slot(reader, k) && reader->values[k] == place)
                reader->form.where[k] = WHERE_SPARE;
    placer->spare_free = index;
}

static void place_result(Placer *placer, uint32_t index) {
    Micro *micro = &placer->micros[index];
    uint32_t place = micro->values[MICRO_RESULT];
    uint64_t bit = bit_of(placer, place);
    Reads reads = placer->reads[place];
    bool is_pinned = bit ? placer->pinned & bit : place < placer->places.lasting;
    placer->pinned &= ~bit;
    placer->reads[place].epoch = 0;
    if (is_pinned || form_is(micro->form, ACTIONS_OF_COROUTINES))
        return;
    if (reads.epoch != placer->epoch && micro->form.action == ACTION_MOVE)
        micro->form = (Form){.action = ACTION_NOTHING};
    else if (reads.epoch != placer->epoch)
        micro->form.where[MICRO_RESULT] = WHERE_NONE;
    else if (reads.furthest <= MIN(placer->spare_free, index + SPARE_REACH) &&
             generic_rank(micro->form) != RANK_COMMON)
        use_spare(placer, index, reads.furthest);
}

static void place_short_lives(Placer *placer) {
    for (uint32_t i = placer->count; i-- > 0;) {
        Micro *micro = &placer->micros[i];
        placer->pinned = live_after(placer, micro, placer->pinned);
        placer->epoch += form_is(micro->form, ACTIONS_ENDING);
        if (form_is(micro->form, ACTIONS_CALLING)) {
            placer->spare_free = i ? i - 1 : 0;
            placer->pinned &= ~bit_of(placer, micro->frame);
            placer->reads[micro->frame].epoch = 0;
            for (uint32_t k = 0; k < micro->parameters; k++)
                note_read(placer, micro->frame + k, i);
        }
        if (is_slot(micro, MICRO_RESULT))
            place_result(placer, i);
        for (unsigned k = MICRO_FIRST; k < MICRO_OPERANDS; k++)
            if (is_slot(micro, k))
                note_read(placer, micro->values[k], i);
        if (micro->is_target)
            placer->pinned = placer->live[i];
    }
}

// Each backward jump marks a loop, whose references count eight times as much. Writes count double,
// since a value that a loop carries through memory costs the most.
static uint32_t choose_window(const Placer *placer) {
    enum { DEEPEST = 8 };
    g_autofree int32_t *nesting = g_new0(int32_t, placer->count + 1);
    for (uint32_t i = placer->count; i-- > 0;) {
        const Micro *micro = &placer->micros[i];
        if (form_is(micro->form, ACTIONS_JUMPING) && micro->target <= i &&
            nesting[micro->target] <= 0) {
            nesting[micro->target]++;
            nesting[i + 1]--;
        }
    }
    uint32_t slots = MAX(placer->places.lasting, CELL_REGISTERS);
    g_autofree uint64_t *weights = g_new0(uint64_t, slots);
    int32_t depth = 0;
    for (uint32_t i = 0; i < placer->count; i++) {
        depth += nesting[i];
        for (unsigned k = 0; k < MICRO_THIRD; k++)
            if (is_slot(&placer->micros[i], k) && placer->micros[i].values[k] < slots)
                weights[placer->micros[i].values[k]] += (uint64_t)(k == MICRO_RESULT ? 2 : 1)
                                                        << 3 * MIN(depth, DEEPEST);
    }
    uint64_t sum = 0, best_sum = 0;
    uint32_t best = 0;
    for (uint32_t end = 1; end <= slots; end++) {
        sum += weights[end - 1] - (end > CELL_REGISTERS ? weights[end - 1 - CELL_REGISTERS] : 0);
        if (end >= CELL_REGISTERS && sum > best_sum) {
            best_sum = sum;
            best = end - CELL_REGISTERS;
        }
    }
    return best;
}

uint32_t micro_place_operands(Micro *micros, uint32_t count, Places places) {
    g_autofree uint64_t *live = g_new0(uint64_t, count);
    g_autofree Reads *reads = g_new0(Reads, places.end);
    Placer placer = {micros, count, places, live, reads, 1, 0, count};
    find_liveness(&placer);
    place_short_lives(&placer);
    uint32_t window = choose_window(&placer);
    for (Micro *micro = micros; micro < micros + count; micro++)
        for (unsigned k = 0; k < MICRO_THIRD; k++)
            if (is_slot(micro, k) && micro->values[k] - window < CELL_REGISTERS)
                micro->form.where[k] = WHERE_REGISTER + micro->values[k] - window;
    return window;
}
