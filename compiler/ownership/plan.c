#include "compiler/ownership/plan.h"

typedef struct {
    const Row *row;
    Plan *plan;
} Planner;

Holder holder_of_field(const Row *row, unsigned index) {
    const Field *field = &row->fields[index];
    return field->kind == FIELD_DEPTH && !field->bits && !field->popped
               ? (Holder){HOLDER_DEPTH, field->bias}
               : (Holder){HOLDER_FIELD, (int32_t)index};
}

static bool is_same(Holder a, Holder b) {
    return a.kind == b.kind && a.index == b.index;
}

static void add(Plan *plan, PlanAction action) {
    g_assert(plan->count < PLAN_ACTIONS);
    plan->actions[plan->count++] = action;
}

static bool has_action(const Plan *plan, PlanActionKind kind, Holder holder) {
    PLAN_EACH_ACTION (action, plan)
        if (action->kind == kind && is_same(action->holder, holder))
            return true;
    return false;
}

static bool is_held(const Row *row, unsigned node) {
    return node_is_held(&row->effect.nodes[node]);
}

static Holder holder_of_node(const Row *row, unsigned node) {
    return holder_of_field(row, row->effect.nodes[node].value);
}

// Whether the row pops or overwrites it.
static bool is_consumed(const Planner *planner, Holder holder) {
    const Effect *effect = &planner->row->effect;
    for (unsigned i = 0; i < effect->write_count; i++)
        if (is_same(holder, holder_of_field(planner->row, effect->writes[i].place)))
            return true;
    return holder.kind == HOLDER_DEPTH && holder.index < -planner->plan->growth;
}

// A value that is only passed on is never looked at.
static void plan_reads(const Planner *planner) {
    const Row *row = planner->row;
    const Effect *effect = &row->effect;
    for (unsigned node = 0; node < effect->node_count; node++) {
        unsigned passes = planner->plan->result != EFFECT_NONE && effect->value == node;
        for (unsigned i = 0; i < effect->write_count; i++)
            passes += effect->writes[i].node == node;
        if (is_held(row, node) && row->uses[node] > passes)
            add(planner->plan, (PlanAction){PLAN_READ, holder_of_node(row, node), .node = node});
    }
}

// An escape row has one handler for all its members, and so no variants.
static void share(const Planner *planner, unsigned temporary, Holder holder) {
    Plan *plan = planner->plan;
    bool is_choice = plan->choices < PLAN_CHOICES && !planner->row->selector;
    add(plan, (PlanAction){PLAN_SHARE, holder, temporary, .is_choice = is_choice,
                           .number = is_choice ? plan->choices++ : SHARE_COPY});
}

static bool is_constant(const Row *row, unsigned node) {
    return row->effect.nodes[node].fixed && (!row->selector || row->has_sub_opcode);
}

static void make(const Planner *planner, unsigned temporary, unsigned node) {
    Plan *plan = planner->plan;
    PlanAction action = {PLAN_WRAP, .temporary = temporary, .node = node};
    if (is_held(planner->row, node)) {
        action.kind = PLAN_TAKE;
        action.holder = holder_of_node(planner->row, node);
    } else if (is_constant(planner->row, node)) {
        action.kind = PLAN_CONSTANT;
        action.number = plan->constants++;
    }
    add(plan, action);
}

static bool stays(const Planner *planner, unsigned node) {
    return is_held(planner->row, node) && !is_consumed(planner, holder_of_node(planner->row, node));
}

// Write i has temporary i. Two fields may name one slot, so what stays is shared before anything is
// taken.
static void plan_values(const Planner *planner) {
    const Effect *effect = &planner->row->effect;
    const EffectWrite *writes = effect->writes;
    for (unsigned i = 0; i < effect->write_count; i++)
        if (stays(planner, writes[i].node))
            share(planner, i, holder_of_node(planner->row, writes[i].node));
    for (unsigned i = 0; i < effect->write_count; i++) {
        if (stays(planner, writes[i].node))
            continue;
        unsigned first = 0;
        while (writes[first].node != writes[i].node)
            first++;
        if (first == i || is_constant(planner->row, writes[i].node))
            make(planner, i, writes[i].node);
        else
            share(planner, i, (Holder){HOLDER_TEMPORARY, (int32_t)first});
    }
}

// The frame is about to go, so any place can give up its reference.
static void plan_result(const Planner *planner) {
    Plan *plan = planner->plan;
    unsigned node = planner->row->effect.value;
    if (is_held(planner->row, node) && !plan->growth)
        add(plan, (PlanAction){PLAN_SHARE, holder_of_node(planner->row, node), plan->result,
                               .number = SHARE_MOVE});
    else
        make(planner, plan->result, node);
}

static void release(Plan *plan, Holder holder) {
    bool is_pushed = holder.kind == HOLDER_DEPTH && holder.index < 0;
    if (!is_pushed && !has_action(plan, PLAN_TAKE, holder))
        add(plan, (PlanAction){has_action(plan, PLAN_READ, holder) ? PLAN_DROP : PLAN_CLEAR,
                               .holder = holder});
}

static void plan_writes(const Planner *planner) {
    const Effect *effect = &planner->row->effect;
    Plan *plan = planner->plan;
    for (int32_t depth = 0; depth < -plan->growth; depth++)
        release(plan, (Holder){HOLDER_DEPTH, depth});
    for (unsigned i = 0; i < effect->write_count; i++)
        release(plan, holder_of_field(planner->row, effect->writes[i].place));
    for (unsigned i = 0; i < effect->write_count; i++)
        add(plan, (PlanAction){PLAN_PUT, holder_of_field(planner->row, effect->writes[i].place),
                               .temporary = i});
}

// Writes to a frame that is about to go would never be seen.
void plan_row(Plan *plan, const Row *row) {
    const Effect *effect = &row->effect;
    const Planner planner = {row, plan};
    bool returns = effect->control == CONTROL_RETURN;
    plan->count = plan->choices = plan->constants = 0;
    plan->growth = effect->growth;
    plan->result = returns && effect->value != EFFECT_NONE ? 0 : EFFECT_NONE;
    if (returns)
        plan->growth = -(plan->result != EFFECT_NONE && is_held(row, effect->value) &&
                         holder_is_depth(holder_of_node(row, effect->value), 0));
    plan_reads(&planner);
    if (plan->result != EFFECT_NONE) {
        plan_result(&planner);
    } else if (!returns) {
        plan_values(&planner);
        plan_writes(&planner);
    }
}

Plan *plan_rows(const Isa *isa) {
    Plan *plans = g_new(Plan, isa->row_count);
    for (unsigned i = 0; i < isa->row_count; i++)
        plan_row(&plans[i], isa->rows[i]);
    return plans;
}
