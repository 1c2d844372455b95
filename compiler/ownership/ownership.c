// Goes backward through each block, and knows two times for each slot: until when its value is
// needed, and when its reference is dropped. Both follow a value as it moves. A loan is safe if the
// borrower's need ends before the lender's reference does, so no loan outlives its block.
#include "compiler/ownership/ownership.h"

#include "compiler/ownership/last_uses.h"

// Between these lie the times of events.
typedef uint32_t Time;
#define UNNEEDED 0
#define TO_BE_DROPPED 1 // by a handler that does not test for an empty slot
#define FOREVER UINT32_MAX

typedef struct {
    Time needed, dropped;
} Future;

// The clock only runs back, so a time of dropping that is left from another block is late enough.
typedef struct {
    OwnershipRules rules;
    Time now;
    Future futures[EVENT_SLOTS];
} Pass;

static Sharing choose(OwnershipRules rules, Future first, Future second) {
    bool lends = rules == OWNERSHIP_LOANS;
    return lends && second.needed < first.dropped   ? SHARE_BORROW
           : first.needed == UNNEEDED               ? SHARE_MOVE
           : lends && first.needed < second.dropped ? SHARE_LEND
                                                    : SHARE_COPY;
}

// The first holder may itself be a borrower. Unless the second takes a reference, that loan must
// then last for both.
static void share(Future *first, Future second, Sharing sharing, Time now) {
    first->needed = MAX(first->needed, sharing == SHARE_COPY ? now : MAX(now, second.needed));
    if (sharing == SHARE_MOVE || sharing == SHARE_LEND)
        first->dropped = second.dropped;
}

static void step_back(Pass *pass, const Event *event, uint8_t *variant) {
    Future *slot = &pass->futures[event->slot], *other = &pass->futures[event->other];
    Time now = --pass->now;
    switch ((EventKind)event->kind) {
    case EVENT_READ: slot->needed = MAX(slot->needed, now); break;
    case EVENT_SHARE: {
        const PlanAction *action = event->action;
        Sharing sharing = action->is_choice ? choose(pass->rules, *slot, *other) : action->number;
        *variant |= action->is_choice ? action_variant(action, pass->rules, sharing) : 0;
        share(slot, *other, sharing, now);
        break;
    }
    case EVENT_TAKE: *slot = (Future){MAX(now, other->needed), other->dropped}; break;
    case EVENT_DROP: *slot = (Future){TO_BE_DROPPED, now}; break;
    case EVENT_RETURN: *slot = (Future){FOREVER, FOREVER}; break;
    case EVENT_CLEAR: *slot = (Future){UNNEEDED, now}; break;
    case EVENT_PUT:
        *other = *slot;
        slot->needed = UNNEEDED;
        break;
    case EVENT_CALL:
        for (; slot < other; slot++)
            slot->dropped = now;
    }
}

static void decide_function(Pass *pass, const GArray *list, const Flow *flow, uint8_t *variants) {
    const Event *events = (Event *)list->data;
    for (uint32_t end = list->len, start = end; end > 0; end = start) {
        uint32_t block = flow->block_of[events[end - 1].instruction];
        for (; start > 0 && flow->block_of[events[start - 1].instruction] == block; start--)
            if (events[start - 1].kind != EVENT_CALL)
                pass->futures[events[start - 1].slot].needed =
                    events[start - 1].is_live_out ? FOREVER : UNNEEDED;
        for (uint32_t i = end; i-- > start;)
            step_back(pass, &events[i], &variants[events[i].instruction]);
    }
}

Ownership *ownership_new(const Bytecode *bytecode, const Plan *plans, OwnershipRules rules) {
    Ownership *ownership = g_new(Ownership, 1);
    *ownership = (Ownership){g_new0(uint8_t, bytecode->instruction_count),
                             g_new(uint32_t, bytecode->function_count)};
    g_autofree Pass *pass = g_new(Pass, 1);
    pass->rules = rules;
    pass->now = FOREVER;
    for (uint32_t slot = 0; slot < EVENT_SLOTS; slot++)
        pass->futures[slot] = (Future){UNNEEDED, FOREVER};
    g_autoptr(GArray) events = g_array_new(false, false, sizeof(Event));
    for (uint32_t i = 0; i < bytecode->function_count; i++) {
        const BytecodeFunction *function = &bytecode->functions[i];
        g_auto(Flow) flow = flow_of(bytecode, function);
        events_list(events, bytecode, function, plans);
        uint32_t end = last_uses_mark(events, &flow);
        ownership->unwritten[i] = end > function->header.parameters ? end : 0;
        decide_function(pass, events, &flow, ownership->variants + function->first);
    }
    return ownership;
}

void ownership_free(Ownership *ownership) {
    g_free(ownership->variants);
    g_free(ownership->unwritten);
    g_free(ownership);
}
