#include "tools/gap/search.h"

#include "compiler/back/literal.h"

enum { TABLE_BITS = 18, IMPOSSIBLE = 1000 };

// A row that only moves values, with a cell for its field if it has one.
typedef struct {
    const Row *row;
    const Field *field;
} Shuffle;

typedef struct {
    const Problem *problem;
    GArray *shuffles;
    unsigned literal_steps[TERMS];
    bool stores_and_keeps; // some row stores the top value without popping it
    bool copies_pairs;
    uint64_t *failures; // a state's hash, with the steps that were too few in its low byte
    unsigned effort;
    GString *code;
} Search;

// What a state still has to do with each term.
typedef struct {
    uint8_t stacked[TERMS], demand[TERMS];
    bool is_present[TERMS], is_needed[TERMS];
} Ledger;

// Gives the stores that are still to be made.
static unsigned open_ledger(const Search *search, const State *state, Ledger *ledger) {
    const Problem *problem = search->problem;
    const Term *goal = problem->goal.cells;
    unsigned stores = 0;
    for (unsigned cell = 0; cell < state->height; cell++) {
        ledger->is_present[state->cells[cell]] = true;
        ledger->stacked[state->cells[cell]] += cell >= problem->first_stacked;
    }
    for (unsigned cell = 0; cell < problem->goal.height; cell++) {
        bool is_slot = cell < problem->first_stacked;
        if (goal[cell] == TERM_ANY || (is_slot && state->cells[cell] == goal[cell]))
            continue;
        stores += is_slot;
        ledger->is_needed[goal[cell]] = true;
        ledger->demand[goal[cell]] += !is_slot || !search->stores_and_keeps;
    }
    return stores;
}

// No row both computes, copies and stores, so the steps are at least: one for each term that must
// be computed and that no user absorbs, one for each slot to be stored, and one for each copy by
// which a term's uses outnumber its copies on the stack. It counts half steps, for paired copies.
static unsigned fewest_steps(const Search *search, const State *state) {
    const Problem *problem = search->problem;
    Ledger ledger = {0};
    bool is_implied[TERMS] = {false};
    unsigned halves = 2 * open_ledger(search, state, &ledger);
    for (unsigned term = problem->term_count; term-- > 1;) {
        const TermInfo *info = &problem->terms[term];
        bool is_pending = term_is_ordered(info->kind) && info->value >= state->turn;
        bool is_needed = ledger.is_needed[term] || is_pending;
        if (!is_needed && !is_implied[term])
            continue;
        unsigned copies = ledger.stacked[term];
        if (!ledger.is_present[term] && info->kind != TERM_CONSTANT) {
            if (info->kind == TERM_INITIAL || (term_is_ordered(info->kind) && !is_pending))
                return IMPOSSIBLE;
            for (unsigned i = 0; i < term_arity(info->kind); i++) {
                is_implied[info->operands[i]] = true;
                ledger.is_needed[info->operands[i]] |= !problem->is_absorbed[term][i];
                ledger.demand[info->operands[i]] += !problem->is_absorbed[term][i];
            }
            halves += 2 * is_needed;
            copies = 1;
        } else if (is_needed && copies == 0) {
            halves += 2 * (ledger.is_present[term] ? 1 : search->literal_steps[term]);
            copies = 1;
        }
        if (ledger.demand[term] > copies)
            halves += (ledger.demand[term] - copies) * (search->copies_pairs ? 1 : 2);
    }
    return (halves + 1) / 2;
}

static bool is_goal(const Problem *problem, const State *state) {
    if (state->turn != problem->goal.turn ||
        (state->height != problem->goal.height && !problem->returns))
        return false;
    for (unsigned cell = 0; cell < problem->goal.height; cell++)
        if (problem->goal.cells[cell] && state->cells[cell] != problem->goal.cells[cell])
            return false;
    return true;
}

// Whether the state has been tried with at least this many steps. If not, it now counts as tried.
static bool was_tried(const Search *search, const State *state, unsigned steps) {
    uint64_t hash = (1U + state->turn) * 0xc2b2ae3d27d4eb4fU;
    for (unsigned cell = 0; cell < state->height; cell++)
        hash = (hash << 9 ^ hash >> 23 ^ (state->cells[cell] + 1U)) * 0x9e3779b97f4a7c15U + hash;
    uint64_t *entry = &search->failures[hash >> (64 - TABLE_BITS)];
    if (*entry >> 8 == hash >> 8 && (*entry & 0xff) >= steps)
        return true;
    *entry = (hash & ~(uint64_t)0xff) | MIN(steps, 0xff);
    return false;
}

static bool solve(Search *search, const State *state, unsigned steps);

static bool follow(Search *search, const State *next, unsigned steps, unsigned cost,
                   const char *name) {
    if (cost > steps || !solve(search, next, steps - cost))
        return false;
    g_string_prepend(g_string_prepend(search->code, name), " ");
    return true;
}

static bool try_action(Search *search, const State *state, unsigned steps, const Action *action) {
    const Problem *problem = search->problem;
    const Effect *effect = &action->row->effect;
    const TermInfo *result = &problem->terms[action->result];
    int pops = effect->write_count - effect->growth, height = state->height + effect->growth;
    if (pops > state->height - (int)problem->first_stacked || height > CELLS ||
        (height < (int)problem->empty_height && result->kind != TERM_RETURN) ||
        (term_is_ordered(result->kind) && result->value != state->turn))
        return false;
    for (int i = 0; i < pops; i++)
        if (state->cells[state->height - 1 - i] != action->inputs[i])
            return false;
    State next = *state;
    next.height = height;
    next.turn += term_is_ordered(result->kind);
    if (effect->write_count)
        next.cells[height - 1] = action->result;
    return (!term_is_transfer(result->kind) || is_goal(problem, &next)) &&
           follow(search, &next, steps, 1, action->row->name);
}

// `named` is the cell of the row's field.
static bool try_shuffle(Search *search, const State *state, unsigned steps, const Shuffle *shuffle,
                        unsigned named) {
    const Problem *problem = search->problem;
    const Row *row = shuffle->row;
    int height = state->height + row->effect.growth, cost = 1, cells[ROW_FIELDS];
    if (height < (int)problem->empty_height || height >= CELLS)
        return false;
    if (shuffle->field) {
        uint32_t place = problem->places[named];
        uint32_t value = shuffle->field->kind == FIELD_DEPTH
                             ? problem->places[state->height] - 1 - place
                             : place;
        if (!field_holds(shuffle->field, value) ||
            (shuffle->field->kind == FIELD_SLOT && named >= problem->empty_height))
            return false;
        cost += shuffle->field->popped ? literal_size(problem->target, value).steps : 0;
    }
    for (unsigned i = 0; i < row->field_count; i++) {
        cells[i] = row->fields[i].name ? (int)named : state->height - 1 - row->fields[i].bias;
        if (!row->fields[i].name && cells[i] < (int)problem->first_stacked)
            return false;
    }
    State next = *state;
    next.height = height;
    for (unsigned i = 0; i < row->effect.write_count; i++) {
        const EffectWrite *write = &row->effect.writes[i];
        next.cells[cells[write->place]] = state->cells[cells[row->effect.nodes[write->node].value]];
    }
    return follow(search, &next, steps, cost, row->name);
}

static bool try_constant(Search *search, const State *state, unsigned steps, Term term) {
    State next = *state;
    if (!search->literal_steps[term] || next.height + 1 >= CELLS)
        return false;
    next.cells[next.height++] = term;
    return follow(search, &next, steps, search->literal_steps[term], "constant");
}

static bool solve(Search *search, const State *state, unsigned steps) {
    const Problem *problem = search->problem;
    if (is_goal(problem, state))
        return true;
    if (search->effort == 0)
        return false;
    search->effort--;
    if (fewest_steps(search, state) > steps || was_tried(search, state, steps))
        return false;
    for (guint i = 0; i < problem->actions->len; i++)
        if (try_action(search, state, steps, &g_array_index(problem->actions, Action, i)))
            return true;
    for (guint i = 0; i < search->shuffles->len; i++) {
        const Shuffle *shuffle = &g_array_index(search->shuffles, Shuffle, i);
        for (unsigned cell = 0; cell < (shuffle->field ? state->height : 1U); cell++)
            if (try_shuffle(search, state, steps, shuffle, cell))
                return true;
    }
    for (unsigned term = 1; term < problem->term_count; term++)
        if (try_constant(search, state, steps, term))
            return true;
    return false;
}

static void consider_row(Search *search, const Row *row) {
    const Effect *effect = &row->effect;
    for (unsigned i = 0; i < effect->node_count; i++)
        if (effect->nodes[i].kind != NODE_FIELD || effect->nodes[i].fixed)
            return;
    if (row->role != ROLE_MOVEMENT || row->replaces)
        return;
    Shuffle shuffle = {row, row->field_count && row->fields[0].name ? &row->fields[0] : NULL};
    search->stores_and_keeps |= shuffle.field && shuffle.field->written && effect->growth == 0;
    search->copies_pairs |= effect->growth > 1;
    g_array_append_val(search->shuffles, shuffle);
}

Shortest search_shortest(const Problem *problem, unsigned longest, unsigned effort) {
    g_autoptr(GArray) shuffles = g_array_new(false, false, sizeof(Shuffle));
    g_autofree uint64_t *failures = g_new0(uint64_t, 1 << TABLE_BITS);
    g_autoptr(GString) code = g_string_new(NULL);
    Search search = {.problem = problem,
                     .shuffles = shuffles,
                     .failures = failures,
                     .effort = effort,
                     .code = code};
    for (unsigned i = 0; i < problem->target->isa->row_count; i++)
        consider_row(&search, problem->target->isa->rows[i]);
    for (unsigned term = 1; term < problem->term_count; term++)
        if (problem->is_wanted[term] && problem->terms[term].kind == TERM_CONSTANT)
            search.literal_steps[term] =
                literal_size(problem->target, problem->terms[term].value).steps;

    unsigned steps = fewest_steps(&search, &problem->start);
    for (; steps <= longest; steps++) {
        if (solve(&search, &problem->start, steps))
            return (Shortest){steps, g_strdup(g_strchug(code->str))};
        if (search.effort == 0)
            break;
    }
    return (Shortest){steps, NULL};
}
