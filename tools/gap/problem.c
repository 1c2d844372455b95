// Runs the compiler's code symbolically, which gives the goal.
#include "tools/gap/problem.h"

// The slots that a shuffle can reach while the stack is empty, if locals lie on the stack.
enum { SHUFFLED_SLOTS = 2 };

static uint8_t add_node(Effect *effect, unsigned kind, uint8_t a, uint8_t b) {
    effect->nodes[effect->node_count] = (EffectNode){NODE_OPERATION, kind, {a, b}, false, 0};
    return effect->node_count++;
}

// Every branch becomes a test of a value, of a == b or of a < b, so that `LT JZ` equals `BGE`.
uint8_t row_with_exit(const Row *row, Effect *effect) {
    *effect = row->effect;
    if (effect->value == EFFECT_NONE)
        return EFFECT_NONE;
    if (effect->control == CONTROL_RETURN)
        return add_node(effect, TERM_RETURN, effect->value, 0);
    EffectNode test = effect->nodes[effect->value];
    const EffectNode *right = &effect->nodes[test.operands[1]];
    if (op_is(test.op, OP_COMMUTES) && right->kind == NODE_CONSTANT && right->value == 0)
        return add_node(effect, test.op == OP_I32_NE ? TERM_IF : TERM_UNLESS, test.operands[0], 0);
    if (test.op == OP_I32_EQ || test.op == OP_I32_LT_U)
        return add_node(effect, TERM_IF, effect->value, 0);
    uint8_t opposite = add_node(effect, op_opposite(test.op), test.operands[1], test.operands[0]);
    return add_node(effect, TERM_UNLESS, opposite, 0);
}

// Once the table is full, the results are meaningless.
static Term intern(Problem *problem, TermInfo info) {
    for (unsigned i = 1; i < problem->term_count; i++) {
        const TermInfo *known = &problem->terms[i];
        if (known->kind == info.kind && known->value == info.value &&
            known->operands[0] == info.operands[0] && known->operands[1] == info.operands[1])
            return i;
    }
    if (problem->term_count == TERMS)
        return TERM_ANY;
    problem->terms[problem->term_count] = info;
    return problem->term_count++;
}

static Term leaf(Problem *problem, unsigned kind, uint32_t value) {
    return intern(problem, (TermInfo){.kind = kind, .value = value});
}

static Term operate(Problem *problem, const EffectNode *node, const Term *terms) {
    Term a = term_arity(node->op) > 0 ? terms[node->operands[0]] : TERM_ANY;
    Term b = term_arity(node->op) > 1 ? terms[node->operands[1]] : TERM_ANY;
    if (term_is_ordered(node->op))
        return intern(problem, (TermInfo){node->op, {a, b}, problem->goal.turn++});
    const TermInfo *left = &problem->terms[a], *right = &problem->terms[b];
    if (left->kind == TERM_CONSTANT && right->kind == TERM_CONSTANT)
        return leaf(problem, TERM_CONSTANT, op_evaluate(node->op, left->value, right->value));
    bool swap = op_is(node->op, OP_COMMUTES) && a > b;
    return intern(problem, (TermInfo){node->op, {swap ? b : a, swap ? a : b}, 0});
}

unsigned problem_cell(const Problem *problem, uint32_t place) {
    uint32_t lowest_stacked = problem->places[problem->first_stacked];
    if (place >= lowest_stacked)
        return MIN(place - lowest_stacked + problem->first_stacked, CELLS);
    for (unsigned cell = 0; cell < problem->first_stacked; cell++)
        if (problem->places[cell] == place)
            return cell;
    return CELLS;
}

static void execute(Problem *problem, const Instruction *instruction) {
    State *state = &problem->goal;
    Effect effect;
    row_with_exit(instruction->row, &effect);
    Term terms[EFFECT_NODES];
    for (unsigned i = 0; i < effect.node_count; i++) {
        const EffectNode *node = &effect.nodes[i];
        if (node->kind == NODE_OPERATION)
            terms[i] = operate(problem, node, terms);
        else if (node->kind == NODE_CONSTANT)
            terms[i] = leaf(problem, TERM_CONSTANT, node->value);
        else if (node->fixed)
            terms[i] = leaf(problem, TERM_CONSTANT, instruction->operands[node->value]);
        else
            terms[i] = state->cells[problem_cell(problem, instruction->operands[node->value])];
    }
    for (const EffectWrite *write = effect.writes; write < effect.writes + effect.write_count;
         write++)
        state->cells[problem_cell(problem, instruction->operands[write->place])] =
            terms[write->node];
    state->height += effect.growth;
    problem->returns = effect.control == CONTROL_RETURN;
}

static bool assign_cells(Problem *problem, uint32_t slots, const Instruction *code,
                         const Instruction *end) {
    uint32_t shuffled = problem->target->has_separate_locals ? 0 : MIN(slots, SHUFFLED_SLOTS);
    uint32_t lowest_stacked = slots - shuffled, highest = slots;
    problem->places[0] = lowest_stacked;
    for (const Instruction *instruction = code; instruction < end; instruction++)
        for (unsigned i = 0; i < instruction->row->field_count; i++) {
            uint32_t place = instruction->operands[i];
            highest = MAX(highest, instruction->depth + EFFECT_WRITES);
            if (!field_is_place(&instruction->row->fields[i]) || place >= lowest_stacked ||
                problem_cell(problem, place) < CELLS)
                continue;
            if (problem->first_stacked + 1 == CELLS)
                return false;
            problem->places[problem->first_stacked++] = place;
            problem->places[problem->first_stacked] = lowest_stacked;
        }
    for (unsigned cell = problem->first_stacked + 1; cell < CELLS; cell++)
        problem->places[cell] = problem->places[cell - 1] + 1;
    problem->empty_height = problem_cell(problem, slots);
    return problem_cell(problem, highest) < CELLS;
}

// A slot is free at the end if the last thing to touch it was its value's last use.
static void free_dead_slots(Problem *problem, const Instruction *code, const Lifetime *lifetimes,
                            unsigned first, unsigned end) {
    bool is_dead[CELLS] = {false};
    for (unsigned at = first; at < end; at++)
        for (unsigned writing = 0; writing < 2; writing++)
            for (unsigned i = 0; i < code[at].row->field_count; i++)
                if (writing ? code[at].row->fields[i].written : code[at].row->fields[i].read)
                    is_dead[problem_cell(problem, code[at].operands[i])] =
                        writing ? lifetimes[at].until[i] < end : lifetimes[at].dying >> i & 1;
    for (unsigned cell = 0; cell < CELLS; cell++)
        if (problem->returns || cell >= problem->goal.height ||
            (cell < problem->empty_height && is_dead[cell]))
            problem->goal.cells[cell] = TERM_ANY;
}

// Leaves out the pieces that constants were built from, and what the run never reads.
static void find_wanted(Problem *problem) {
    for (unsigned cell = 0; cell < CELLS; cell++)
        problem->is_wanted[problem->goal.cells[cell]] = true;
    for (unsigned term = problem->term_count; term-- > 1;) {
        const TermInfo *info = &problem->terms[term];
        problem->is_wanted[term] |= term_is_ordered(info->kind);
        for (unsigned i = 0; i < term_arity(info->kind); i++)
            problem->is_wanted[info->operands[i]] |= problem->is_wanted[term];
    }
    problem->is_wanted[TERM_ANY] = false;
}

Problem *problem_new(const Target *target, uint32_t slots, const Instruction *code,
                     const Lifetime *lifetimes, unsigned first, unsigned end) {
    g_autoptr(Problem) problem = g_new0(Problem, 1);
    problem->target = target;
    problem->actions = g_array_new(false, false, sizeof(Action));
    problem->terms[problem->term_count++].kind = TERM_INITIAL;
    if (!assign_cells(problem, slots, code + first, code + end))
        return NULL;
    problem->start.height = problem_cell(problem, code[first].depth);
    for (unsigned cell = 0; cell < problem->start.height; cell++)
        problem->start.cells[cell] = leaf(problem, TERM_INITIAL, problem->places[cell]);
    problem->goal = problem->start;
    for (unsigned at = first; at < end; at++)
        execute(problem, &code[at]);
    if (problem->term_count == TERMS)
        return NULL;
    free_dead_slots(problem, code, lifetimes, first, end);
    find_wanted(problem);
    problem_find_actions(problem);
    return g_steal_pointer(&problem);
}

void problem_free(Problem *problem) {
    g_array_unref(problem->actions);
    g_free(problem);
}
