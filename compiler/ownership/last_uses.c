// One slot at a time, from each use that no write in its block precedes, back to the writes. So the
// time is that of the live ranges, however many slots and blocks there are.
#include "compiler/ownership/last_uses.h"

// A block's marks hold one more than the last slot for which they were true.
typedef struct {
    uint32_t is_reached, is_live_out;
} Marks;

typedef struct {
    const Flow *flow;
    Event *events;
    uint32_t *next; // by event: one more than the next of the same slot, or 0
    Marks *marks;
    uint32_t *pending; // blocks that the slot is live into
} Walk;

// Gives whether the slot is live into the function.
static bool follow(const Walk *walk, uint32_t first, uint32_t mark) {
    const uint32_t *block_of = walk->flow->block_of;
    uint32_t count = 0;
    for (uint32_t at = first; at; at = walk->next[at - 1]) {
        const Event *event = &walk->events[at - 1];
        Marks *marks = &walk->marks[block_of[event->instruction]];
        if (marks->is_reached != mark && event->kind < EVENT_CLEAR)
            walk->pending[count++] = block_of[event->instruction];
        marks->is_reached = mark;
    }
    bool enters = false;
    while (count > 0) {
        uint32_t block = walk->pending[--count];
        enters |= block == 0;
        FLOW_EACH_EDGE_INTO (edge, walk->flow, block) {
            if (walk->marks[edge->from].is_reached != mark)
                walk->pending[count++] = edge->from;
            walk->marks[edge->from] = (Marks){mark, mark};
        }
    }
    for (uint32_t at = first; at; at = walk->next[at - 1]) {
        Event *event = &walk->events[at - 1];
        event->is_live_out = walk->marks[block_of[event->instruction]].is_live_out == mark;
    }
    return enters;
}

static bool is_followed(const Event *event) {
    return event->kind != EVENT_CALL && event->slot < EVENT_TEMPORARIES;
}

uint32_t last_uses_mark(GArray *list, const Flow *flow) {
    Event *events = (Event *)list->data;
    uint32_t slots = 0; // the accumulator comes after them
    for (uint32_t i = 0; i < list->len; i++)
        if (events[i].slot < EVENT_ACCUMULATOR)
            slots = MAX(slots, events[i].slot + 1);
    g_autofree uint32_t *firsts = g_new0(uint32_t, slots + 1);
    g_autofree uint32_t *next = g_new(uint32_t, list->len);
    for (uint32_t i = list->len; i-- > 0;) {
        if (is_followed(&events[i])) {
            uint32_t *first = &firsts[MIN(events[i].slot, slots)];
            next[i] = *first;
            *first = i + 1;
        }
    }
    g_autofree Marks *marks = g_new0(Marks, flow->first_edges->len);
    g_autofree uint32_t *pending = g_new(uint32_t, flow->first_edges->len);
    uint32_t end = 0;
    for (uint32_t slot = 0; slot <= slots; slot++)
        if (follow(&(Walk){flow, events, next, marks, pending}, firsts[slot], slot + 1) &&
            slot < slots)
            end = slot + 1;
    return end;
}
