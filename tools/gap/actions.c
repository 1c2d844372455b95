// Finds each way in which one row computes one of a problem's terms.
#include "tools/gap/problem.h"

enum { GOALS = 16 };

// A node of the row must equal an operand of a term.
typedef struct {
    uint8_t node;
    Term user;
    uint8_t side;
} Goal;

// It is passed by value, so no choice needs undoing.
typedef struct {
    Problem *problem;
    const Effect *effect;
    Binding binding;
    Action action;
    Goal goals[GOALS];
    unsigned next, count;
} Attempt;

static void pursue(Attempt attempt);

static void pursue_operation(Attempt attempt, const EffectNode *node, Term term) {
    if (attempt.problem->terms[term].kind != node->op)
        return;
    unsigned first = attempt.count, arity = term_arity(node->op);
    attempt.count += arity;
    for (unsigned swap = 0; swap <= (node->op < OP_COUNT && op_is(node->op, OP_COMMUTES)); swap++) {
        for (unsigned i = 0; i < arity; i++)
            attempt.goals[first + i] = (Goal){node->operands[i], term, i ^ swap};
        pursue(attempt);
    }
}

static void record(const Attempt *attempt) {
    for (const Goal *goal = attempt->goals; goal < attempt->goals + attempt->count; goal++) {
        const EffectNode *node = &attempt->effect->nodes[goal->node];
        attempt->problem->is_absorbed[goal->user][goal->side] |=
            node->fixed || node->kind == NODE_OPERATION;
    }
    GArray *actions = attempt->problem->actions;
    for (guint i = 0; i < actions->len; i++) {
        const Action *known = &g_array_index(actions, Action, i);
        if (known->result == attempt->action.result &&
            memcmp(known->inputs, attempt->action.inputs, sizeof known->inputs) == 0)
            return;
    }
    g_array_append_val(actions, attempt->action);
}

static void pursue(Attempt attempt) {
    while (attempt.next < attempt.count) {
        Goal goal = attempt.goals[attempt.next++];
        const EffectNode *node = &attempt.effect->nodes[goal.node];
        Term term = attempt.problem->terms[goal.user].operands[goal.side];
        const TermInfo *info = &attempt.problem->terms[term];
        if (node->fixed) {
            if (info->kind != TERM_CONSTANT ||
                !binding_solve(&attempt.binding, goal.node, info->value))
                return;
        } else if (node->kind == NODE_FIELD) {
            attempt.action.inputs[attempt.action.row->fields[node->value].bias] = term;
        } else {
            pursue_operation(attempt, node, term);
            return;
        }
    }
    record(&attempt);
}

// The node that the row is there to compute, if it takes its operands from the stack alone.
static uint8_t root_of(const Row *row, Effect *effect) {
    uint8_t exit = row_with_exit(row, effect);
    for (const Field *field = row->fields; field < row->fields + row->field_count; field++)
        if (field_is_place(field) && (field->name || field->bias >= ACTION_INPUTS))
            return EFFECT_NONE;
    if (row->replaces || row->role == ROLE_MOVEMENT || effect->control != CONTROL_NEXT)
        return row->replaces ? EFFECT_NONE : exit;
    return effect->write_count ? effect->writes[0].node : effect->ordered[0];
}

void problem_find_actions(Problem *problem) {
    const Isa *isa = problem->target->isa;
    for (unsigned term = 1; term < problem->term_count; term++)
        for (unsigned i = 0; i < isa->row_count && problem->is_wanted[term]; i++) {
            Effect effect;
            const Row *row = isa->rows[i];
            uint8_t root = root_of(row, &effect);
            if (root != EFFECT_NONE)
                pursue_operation((Attempt){.problem = problem,
                                           .effect = &effect,
                                           .binding = {.row = row},
                                           .action = {.row = row, .result = term}},
                                 &effect.nodes[root], term);
        }
}
