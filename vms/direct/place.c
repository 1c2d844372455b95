// Follows which slots' values lie in the queues of host registers, and reads them from there. The
// queues are empty at a label, unless it heads a simple loop.
#include "vms/direct/analyse.h"

#include "vms/direct/generic.h"

#define NO_SLOT UINT32_MAX

// For each register: the slot that the value was made for, and one that it was moved to since.
typedef struct {
    uint32_t slots[WHERE_SLOT][2];
} Queues;

static Queues empty_queues(void) {
    Queues queues;
    memset(&queues, 0xff, sizeof queues);
    return queues;
}

static bool holds(const Queues *queues, Where where, Value slot) {
    return queues->slots[where][0] == slot || queues->slots[where][1] == slot;
}

static void set(Queues *queues, Where where, uint32_t slot, uint32_t copy) {
    queues->slots[where][0] = slot;
    queues->slots[where][1] = copy;
}

static void place_reads(const Queues *queues, Micro *micro) {
    for (unsigned k = MICRO_FIRST; k <= MICRO_THIRD; k++)
        for (Where where = WHERE_FLOAT; micro->form.where[k] == WHERE_SLOT && where < WHERE_SLOT;
             where++)
            if (holds(queues, where, micro->values[k]) && generic_can_read(micro->form, k, where))
                micro->form.where[k] = where;
}

static void note_write(Queues *queues, const Micro *micro) {
    uint32_t slot = micro->values[MICRO_RESULT];
    bool is_copy =
        micro->form.action == ACTION_MOVE && !where_is_constant(micro->form.where[MICRO_FIRST]);
    for (Where where = WHERE_FLOAT; where < WHERE_SLOT; where++) {
        uint32_t *slots = queues->slots[where];
        bool is_source = is_copy && holds(queues, where, micro->values[MICRO_FIRST]);
        slots[0] = slots[0] == slot ? NO_SLOT : slots[0];
        slots[1] = is_source ? slot : slots[1] == slot ? NO_SLOT : slots[1];
    }
}

static void step(Queues *queues, Micro *micro) {
    place_reads(queues, micro);
    Form form = micro->form;
    for (unsigned k = MICRO_FIRST; k <= MICRO_SECOND; k++)
        if (form_clears(form, k))
            set(queues, form.where[k], NO_SLOT, NO_SLOT);
    bool writes = form.where[MICRO_RESULT] == WHERE_SLOT;
    if (writes)
        note_write(queues, micro);
    Where head = form_queue(form);
    if (head) {
        for (Where where = form_queue_end(form); where > head; where--)
            set(queues, where, queues->slots[where - 1][0], queues->slots[where - 1][1]);
        set(queues, head, writes ? micro->values[MICRO_RESULT] : NO_SLOT, NO_SLOT);
    }
    if (form_is(form, ACTIONS_LEAVING))
        *queues = empty_queues();
    if (micro->has_result)
        set(queues, WHERE_INTEGER, micro->frame, NO_SLOT);
}

// A loop is simple if it is straight code that one jump repeats, and that is otherwise entered by
// falling into it. Gives that jump, or NULL.
static const Micro *find_back_edge(const MicroCode *code, const Micro *head, const uint8_t *jumps) {
    if (head == micro_begin(code) || jumps[head->origin] != 1)
        return NULL;
    for (const Micro *micro = head + 1; micro < micro_end(code) && !micro->starts_cell; micro++)
        if (form_is(micro->form, ACTIONS_JUMPING) && micro->target == head->origin)
            return micro;
    return NULL;
}

// Goes once round the loop. Gives the slots that are then in the queues.
static Queues go_round(const Micro *head, const Micro *back_edge, Queues queues) {
    for (const Micro *micro = head; micro < back_edge; micro++) {
        Micro copy = *micro;
        step(&queues, &copy);
    }
    return queues;
}

// Whether the loop reads the slot before it writes it.
static bool is_carried(const Micro *head, const Micro *back_edge, uint32_t slot) {
    for (const Micro *micro = head; micro <= back_edge && slot != NO_SLOT; micro++)
        if (micro_reads(micro, slot) || micro_writes(micro, slot))
            return micro_reads(micro, slot);
    return false;
}

// The values that one round leaves in the queues for the next. Their places can depend on where the
// round found them, so any that does not stay in its place is given up.
static Queues find_carried(const Micro *head, const Micro *back_edge) {
    Queues after = go_round(head, back_edge, empty_queues()), carried = empty_queues();
    bool is_stale = false;
    for (Where where = WHERE_FLOAT; where < WHERE_SLOT; where++)
        for (unsigned i = 0; i < 2; i++)
            if (is_carried(head, back_edge, after.slots[where][i])) {
                set(&carried, where, after.slots[where][i], NO_SLOT);
                is_stale = true;
            }
    while (is_stale) {
        after = go_round(head, back_edge, carried);
        is_stale = false;
        for (Where where = WHERE_FLOAT; where < WHERE_SLOT; where++)
            if (carried.slots[where][0] != NO_SLOT &&
                !holds(&after, where, carried.slots[where][0])) {
                set(&carried, where, NO_SLOT, NO_SLOT);
                is_stale = true;
            }
    }
    return carried;
}

// Before the loop, the oldest goes in first. A gap is filled with the same value again.
static void fill_queue(GArray *placed, const Micro *head, const Queues *carried, Where first,
                       Where end) {
    uint32_t slot = NO_SLOT;
    for (Where where = end; where-- > first;) {
        slot = carried->slots[where][0] == NO_SLOT ? slot : carried->slots[where][0];
        Micro fill = {{ACTION_MOVE, .where = {first, WHERE_SLOT}},
                      .values[MICRO_FIRST] = slot,
                      .origin = head->origin,
                      .instruction = head->origin};
        if (slot != NO_SLOT)
            g_array_append_val(placed, fill);
    }
}

void micro_place_operands(MicroCode *code) {
    g_autofree uint8_t *jumps = g_new0(uint8_t, code->instruction_count); // none, one or more
    for (const Micro *micro = micro_begin(code); micro < micro_end(code); micro++)
        if (form_is(micro->form, ACTIONS_WITH_LABEL))
            jumps[micro->target] = MIN(jumps[micro->target] + 1, 2);
    GArray *placed = g_array_sized_new(false, false, sizeof(Micro), code->micros->len);
    Queues queues = empty_queues();
    for (Micro *micro = micro_begin(code); micro < micro_end(code); micro++) {
        if (micro->is_target) {
            const Micro *back_edge = find_back_edge(code, micro, jumps);
            queues = back_edge ? find_carried(micro, back_edge) : empty_queues();
            fill_queue(placed, micro, &queues, WHERE_FLOAT, WHERE_INTEGER);
            fill_queue(placed, micro, &queues, WHERE_INTEGER, WHERE_SLOT);
        }
        step(&queues, micro);
        g_array_append_vals(placed, micro, 1);
    }
    g_array_unref(code->micros);
    code->micros = placed;
}
