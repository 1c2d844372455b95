#include "vms/generate/slots.h"

#include "vms/generate/operands.h"

static const Plan *plan_of(const Slots *slots) {
    return &slots->variants->plans[slots->row->index];
}

static OwnershipRules rules_of(const Slots *slots) {
    return slots_rules(slots->variants->slots);
}

static Sharing sharing_of(const Slots *slots, const PlanAction *action) {
    return action->is_choice || rules_of(slots)
               ? action_sharing(action, rules_of(slots), slots->variant)
               : SHARE_COPY;
}

// Whether it is a place that, in some instruction, may be the top by another name. The top is a
// local whenever the operand stack is empty, and so never before a row that shrinks it.
static bool may_be_top(const Slots *slots, Holder holder) {
    if (holder.kind != HOLDER_FIELD)
        return false;
    const Field *field = &slots->row->fields[holder.index];
    return field->kind == FIELD_DEPTH ? field->bias <= 0 : plan_of(slots)->growth >= 0;
}

// A row that only stores the top, as TEE does, leaves it as it was wherever it stores it.
static bool only_stores_top(const Slots *slots) {
    const Effect *effect = &slots->row->effect;
    const PlanAction *first = plan_of(slots)->actions;
    return !rules_of(slots) && effect->write_count == 1 && first->kind == PLAN_SHARE &&
           holder_is_depth(first->holder, 0);
}

static bool has_holder(const PlanAction *action) {
    return action->kind != PLAN_WRAP && action->kind != PLAN_CONSTANT;
}

// Whether the row starts by putting the top in its place, and then uses it there. The C compiler
// forwards that store to the reads, and drops it if the row overwrites the top anyway.
static bool spills(const Slots *slots) {
    const Plan *plan = plan_of(slots);
    bool drops_frame = rules_of(slots) && slots->row->effect.control == CONTROL_RETURN;
    bool is_aliased = false;
    PLAN_EACH_ACTION (action, plan)
        is_aliased |= has_holder(action) && may_be_top(slots, action->holder);
    return plan->growth > 0 || (drops_frame && !plan->growth) ||
           (is_aliased && !only_stores_top(slots));
}

static bool puts_top(const Slots *slots, const PlanAction *action) {
    return action->kind == PLAN_PUT && holder_is_depth(action->holder, -plan_of(slots)->growth);
}

// Whether the row ends by fetching the top from its place.
static bool fills(const Slots *slots) {
    bool may_change = false;
    PLAN_EACH_ACTION (action, plan_of(slots)) {
        if (puts_top(slots, action))
            return false;
        Sharing sharing = action->kind == PLAN_SHARE ? sharing_of(slots, action) : SHARE_COPY;
        may_change |=
            (action->kind == PLAN_PUT || sharing == SHARE_MOVE || sharing == SHARE_LEND) &&
            (may_be_top(slots, action->holder) || holder_is_depth(action->holder, 0));
    }
    return slots->row->effect.control != CONTROL_RETURN &&
           (plan_of(slots)->growth || (may_change && spills(slots)));
}

static void print_holder(GString *out, const Slots *slots, const PlanAction *action) {
    Holder holder = action->holder;
    if (slots->variants->slots.tos &&
        (puts_top(slots, action) ||
         (action->kind != PLAN_PUT && holder_is_depth(holder, 0) && !spills(slots))))
        g_string_append(out, "TOS");
    else if (holder.kind == HOLDER_DEPTH)
        g_string_append_printf(out, "sp[%d]", -1 - holder.index);
    else if (holder.kind == HOLDER_TEMPORARY)
        g_string_append_printf(out, "t%d", holder.index);
    else
        operands_print_place(out, slots->row, holder.index);
}

// MACRO(holder), and `for_constant` is what becomes of a constant that stands in its place.
static void print_use(GString *out, const Slots *slots, const PlanAction *action, const char *macro,
                      const char *for_constant) {
    if (action->holder.kind == HOLDER_FIELD)
        operands_print_constant_case(out, slots->variants->isa, slots->row, action->holder.index,
                                     for_constant);
    g_string_append_printf(out, "%s(", macro);
    print_holder(out, slots, action);
    g_string_append(out, ");\n");
}

static void print_temporary(GString *out, const Slots *slots, const PlanAction *action) {
    static const char *const sharings[] = {[SHARE_COPY] = "COPY",
                                           [SHARE_MOVE] = "MOVE",
                                           [SHARE_BORROW] = "BORROW",
                                           [SHARE_LEND] = "LEND"};
    g_string_append_printf(out, "    Slot t%u = ", action->temporary);
    if (action->kind == PLAN_CONSTANT && rules_of(slots))
        g_string_append_printf(out, "CONSTANT(constants + %u);\n", action->number);
    else if (!has_holder(action))
        g_string_append_printf(out, "WRAP(v%u);\n", action->node);
    else
        print_use(out, slots, action,
                  action->kind == PLAN_TAKE ? "TAKE" : sharings[sharing_of(slots, action)], "WRAP");
}

void slots_print_constants(GString *out, const Slots *slots) {
    if (rules_of(slots) && plan_of(slots)->constants)
        g_string_append(out, "    Box *const constants = CONSTANTS();\n");
}

void slots_print_reads(GString *out, const Slots *slots) {
    if (slots->variants->slots.tos && spills(slots))
        g_string_append(out, "    SPILL();\n");
    PLAN_EACH_ACTION (action, plan_of(slots)) {
        if (action->kind == PLAN_READ) {
            g_string_append_printf(out, "    const Value v%u = ", action->node);
            print_use(out, slots, action, "NUMBER", "");
        }
    }
}

void slots_print_writes(GString *out, const Slots *slots) {
    PLAN_EACH_ACTION (action, plan_of(slots)) {
        if (action->kind == PLAN_PUT) {
            g_string_append(out, "    ");
            print_holder(out, slots, action);
            g_string_append_printf(out, " = t%u;\n", action->temporary);
        } else if (action->kind == PLAN_DROP || action->kind == PLAN_CLEAR) {
            if (rules_of(slots))
                print_use(out, slots, action, action->kind == PLAN_DROP ? "    DROP" : "    CLEAR",
                          "");
        } else if (action->kind != PLAN_READ) {
            print_temporary(out, slots, action);
        }
    }
    if (plan_of(slots)->growth)
        g_string_append_printf(out, "    sp += %d;\n", plan_of(slots)->growth);
    if (slots->variants->slots.tos && fills(slots))
        g_string_append(out, "    FILL();\n");
}
