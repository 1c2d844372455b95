// A beam search, backward through the block. Going backward, the operand stack is a list of
// demands: operands that nodes already placed want to find there. Placing a node settles the
// demands for its result, and adds one for each of its own inputs.
//
// One demand for a result can be met directly, by leaving the result on the stack, if everything
// demanded above it is pushed later. Every other demand becomes a fetch from the result's local.
// If the one met directly is the last read, and the others can copy from the stack, the result
// needs no local at all; that is Koopman's scheduling. Otherwise it is stored without being popped.
//
// A state's cost is the steps that it has lost, against code in which every result is met at best.
#include "compiler/back/stack_block.h"

#include <string.h>

enum { BEAM = 4, DEMANDS = 10, WINDOW = 64, RIVALS = 2 };

// An odd order of operands only breaks ties.
enum { LOSS_ORDER = 1, LOSS_STEP = 64, LOSS_STORE_AND_FETCH = 2 * LOSS_STEP };

// Only results of this block are tracked. Other operands can be pushed wherever they are needed.
typedef struct {
    uint32_t node, reader;
    uint16_t turn;
    uint8_t height;     // about how many values will lie under it
    bool is_last : 1;   // meeting it directly would spare the local
    bool can_fetch : 1; // it has been on top, so there is a point at which a fetch can go
    bool is_lowest : 1; // nothing that its statement pushes lies under it
} Demand;

typedef struct {
    StackChoice choice;
    uint32_t next; // the index of the choice that runs after it
} Link;

// `pending` has a bit for each of the WINDOW nodes below `end`, set until the node is placed. All
// from `end` on are placed, and none before the window.
typedef struct {
    uint64_t pending;
    uint32_t end;
    uint32_t loss;
    Link link;
    unsigned count;
    Demand demands[DEMANDS];
} State;

typedef struct {
    State states[BEAM];
    unsigned count;
} Beam;

typedef struct {
    const Target *target;
    const StackGraph *graph;
    Beam *next;
} Search;

// As a node's masks count: bit k is set if the node k + 1 after this one is still to be placed.
static uint64_t pending_after(const State *state, uint32_t node) {
    int64_t shift = (int64_t)node + 1 + WINDOW - state->end;
    if (shift >= 0)
        return shift < WINDOW ? state->pending >> shift : 0;
    return -shift < WINDOW ? ~(~state->pending << -shift) : UINT64_MAX;
}

static uint64_t window_bit(const State *state, uint32_t node) {
    return state->end - node <= WINDOW ? (uint64_t)1 << (node + WINDOW - state->end) : 0;
}

// The first node, if it receives a variable, and the last, if it transfers control, keep their
// places. The last is placed before there is anything else to choose.
static bool is_ready(const Search *search, const State *state, uint32_t node) {
    if (node == 0 && search->graph->receives)
        return state->end == 1;
    return state->pending & window_bit(state, node) &&
           !(search->graph->nodes[node].followers & pending_after(state, node));
}

static void mark_placed(State *state, uint32_t node) {
    state->pending &= ~window_bit(state, node);
    for (; state->end > 0 && !(state->pending >> (WINDOW - 1)); state->end--)
        state->pending = state->pending << 1 | 1;
}

static void forgo(State *state, Demand *demand) {
    state->loss += demand->is_last ? LOSS_STORE_AND_FETCH : 0;
    demand->is_last = false;
}

// A fetch can go only where its demand was on top. If that has not happened yet, then what covers
// it is fetched too, and after it. Gives the index above the last demand that was removed.
static unsigned fetch(State *state, unsigned index) {
    unsigned end = index;
    do
        forgo(state, &state->demands[end]);
    while (!state->demands[end++].can_fetch);
    memmove(&state->demands[index], &state->demands[end], (state->count - end) * sizeof(Demand));
    state->count -= end - index;
    if (index > 0)
        state->demands[index - 1].can_fetch = true;
    return end;
}

// Gives up the oldest demands, as far as they can be fetched.
static void make_room(State *state, unsigned wanted) {
    for (unsigned i = 0; i < state->count && state->count + wanted > DEMANDS;)
        if (state->demands[i++].can_fetch) {
            fetch(state, 0);
            i = 0;
        }
}

// Meets the demand at `direct`, unless that is DEMANDS, and fetches the node's other ones. Gives
// false if a fetch would have to come before the node.
static bool settle(const Search *search, State *state, uint32_t node, unsigned direct) {
    for (unsigned i = 0; i < MIN(state->count, direct);) {
        if (state->demands[i].node != node) {
            i++;
            continue;
        }
        unsigned end = fetch(state, i);
        if (direct < DEMANDS && end > direct)
            return false;
        direct -= direct < DEMANDS ? end - i : 0;
    }
    if (direct == DEMANDS) {
        bool could_stay = search->target->has_tee && search->graph->nodes[node].must_store;
        state->loss += could_stay ? LOSS_STEP : 0;
        return true;
    }
    while (state->count > direct + 1)
        fetch(state, state->count - 1);
    // The store and the fetch have been counted as lost, but one row does for both.
    bool regains = !state->demands[direct].is_last && !search->graph->nodes[node].must_store;
    state->loss -= regains ? LOSS_STEP : 0;
    state->count--;
    return true;
}

// A read that cannot reach down to the result costs it its place as the last one.
static void add_demand(const Search *search, State *state, Demand demand) {
    for (Demand *known = state->demands; known < state->demands + state->count; known++)
        if (known->node == demand.node) {
            demand.is_last = false;
            if (demand.height > known->height + search->target->copy_depths)
                forgo(state, known);
        }
    if (demand.node == 0 && search->graph->receives && !demand.is_lowest)
        forgo(state, &demand);
    state->demands[state->count++] = demand;
}

// An operand pushed last can become part of the row that takes it, and one computed first leaves
// the stack lower. So results that are read once go first, and constants last.
static unsigned rank_of(const StackGraph *graph, const StackInput *input) {
    if (input->node == NO_NODE)
        return input->operand.constant ? 3 : 2;
    return graph->nodes[input->node].reads > 1 || graph->nodes[input->node].must_store;
}

// `under` is the demand that the node meets, or stands for the top of the stack if it meets none.
// Inputs that find no room are fetched directly before the node.
static void add_demands(const Search *search, State *state, const State *before, Demand under) {
    StackChoice choice = state->link.choice;
    const StackNode *node = &search->graph->nodes[choice.node];
    state->loss += node->forms[choice.form].exchanges ? LOSS_STEP + LOSS_ORDER : 0;
    unsigned last_rank = 0;
    for (unsigned turn = 0; turn < node->input_count; turn++) {
        const StackInput *input = &node->inputs[stack_form_input(node, choice.form, turn)];
        unsigned rank = rank_of(search->graph, input);
        state->loss += rank < last_rank ? LOSS_ORDER : 0;
        last_rank = rank;
        if (input->node == NO_NODE)
            continue;
        const StackNode *source = &search->graph->nodes[input->node];
        bool is_first_met = !(source->readers & ~pending_after(before, input->node));
        Demand demand = {input->node,
                         choice.node,
                         turn,
                         MIN(under.height + turn, UINT8_MAX),
                         .is_last = is_first_met && !source->must_store,
                         .is_lowest = under.is_lowest && turn == 0};
        if (state->count < DEMANDS)
            add_demand(search, state, demand);
        else
            forgo(state, &demand);
    }
    if (state->count > 0)
        state->demands[state->count - 1].can_fetch = true;
}

static bool has_same_future(const State *a, const State *b) {
    if (a->end != b->end || a->pending != b->pending || a->count != b->count)
        return false;
    for (unsigned i = 0; i < a->count; i++) {
        const Demand *left = &a->demands[i], *right = &b->demands[i];
        if (left->node != right->node || left->is_last != right->is_last ||
            left->can_fetch != right->can_fetch || left->is_lowest != right->is_lowest)
            return false;
    }
    return true;
}

// The beam is in order of loss, and among equals the first to come stays first.
static void offer(Beam *beam, const State *state) {
    unsigned at = 0;
    while (at < beam->count && !has_same_future(&beam->states[at], state))
        at++;
    if (at == beam->count && at < BEAM)
        beam->count++;
    else if (beam->states[at = MIN(at, BEAM - 1)].loss <= state->loss)
        return;
    for (; at > 0 && beam->states[at - 1].loss > state->loss; at--)
        beam->states[at] = beam->states[at - 1];
    beam->states[at] = *state;
}

static void try_meeting(const Search *search, const State *before, uint32_t index,
                        unsigned direct) {
    const StackNode *node = &search->graph->nodes[index];
    State settled = *before;
    if (!settle(search, &settled, index, direct))
        return;
    Demand under = {.reader = NO_NODE, .is_lowest = true};
    if (direct < DEMANDS) {
        under = before->demands[direct];
    } else if (settled.count > 0) {
        const Demand *top = &settled.demands[settled.count - 1];
        under.height = top->height + top->is_last;
    }
    make_room(&settled, node->input_count);
    mark_placed(&settled, index);
    for (unsigned form = 0; form < node->form_count; form++) {
        State copy,
            *state = form + 1 < node->form_count ? memcpy(&copy, &settled, sizeof copy) : &settled;
        state->link.choice = (StackChoice){index, form, under.reader, under.turn};
        add_demands(search, state, before, under);
        offer(search->next, state);
    }
}

static bool is_worth_meeting(const Search *search, const Demand *demand) {
    bool is_received = demand->node == 0 && search->graph->receives;
    return (demand->is_last || search->target->has_tee) && (!is_received || demand->is_lowest);
}

static void try_placing(const Search *search, const State *state, uint32_t node) {
    for (unsigned i = state->count; i-- > 0;) {
        const Demand *demand = &state->demands[i];
        if (demand->node != node || !is_worth_meeting(search, demand))
            continue;
        try_meeting(search, state, node, i);
        if (i + 1 == state->count && demand->is_last)
            return; // it costs nothing
    }
    try_meeting(search, state, node, DEMANDS);
}

// The next node is one that is in demand, or else the latest that remains. A result that is read
// once, and is wanted on top, is an operand of a tree: nothing else need be tried.
static void expand(const Search *search, const State *state) {
    uint64_t tried = 0;
    for (unsigned i = state->count, rivals = 0; i-- > 0 && rivals < RIVALS;) {
        const Demand *demand = &state->demands[i];
        if (tried & window_bit(state, demand->node) || !is_worth_meeting(search, demand) ||
            !is_ready(search, state, demand->node))
            continue;
        tried |= window_bit(state, demand->node);
        rivals++;
        try_placing(search, state, demand->node);
        if (i + 1 == state->count && demand->is_last)
            return;
    }
    if (!(tried & window_bit(state, state->end - 1)))
        try_placing(search, state, state->end - 1);
}

void stack_search(const Target *target, const StackGraph *graph, StackChoice *choices) {
    g_autofree Link *links = g_new(Link, (size_t)graph->count * BEAM);
    Beam beams[2], *beam = beams;
    beam->states[0] = (State){.pending = UINT64_MAX, .end = graph->count};
    beam->count = 1;
    for (uint32_t turn = graph->count; turn-- > 0;) {
        Search search = {target, graph, beam == beams ? beams + 1 : beams};
        search.next->count = 0;
        for (unsigned i = 0; i < beam->count; i++)
            expand(&search, &beam->states[i]);
        beam = search.next;
        for (unsigned i = 0; i < beam->count; i++) {
            links[turn * BEAM + i] = beam->states[i].link;
            beam->states[i].link.next = turn * BEAM + i;
        }
    }
    for (uint32_t turn = 0, link = 0; turn < graph->count; turn++, link = links[link].next)
        choices[turn] = links[link].choice;
}
