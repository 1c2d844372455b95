#include "vms/direct/micro.h"

void micro_order_operands(Micro *micro) {
    uint8_t *where = micro->form.where;
    bool second_is_result = where[MICRO_FIRST] == WHERE_SLOT && where[MICRO_SECOND] == WHERE_SLOT &&
                            micro_writes(micro, micro->values[MICRO_SECOND]) &&
                            form_is(micro->form, ACTIONS_WITH_OP) &&
                            op_is(micro->form.op, OP_COMMUTES);
    if (!second_is_result && !form_wants_swap(micro->form))
        return;
    Micro swapped = *micro;
    for (unsigned k = MICRO_FIRST; k <= MICRO_SECOND; k++) {
        where[k] = swapped.form.where[MICRO_FIRST + MICRO_SECOND - k];
        micro->values[k] = swapped.values[MICRO_FIRST + MICRO_SECOND - k];
    }
}

bool micro_fold(Micro *micro) {
    if (!form_folds(micro->form))
        return false;
    micro->values[MICRO_FIRST] =
        op_evaluate(micro->form.op, micro->values[MICRO_FIRST], micro->values[MICRO_SECOND]);
    micro->form = (Form){ACTION_MOVE, .where = {micro->form.where[MICRO_RESULT], WHERE_CONSTANT}};
    return true;
}

static void set_constant(Micro *micro, unsigned operand, uint32_t value) {
    micro->form.where[operand] = WHERE_CONSTANT;
    micro->values[operand] = value;
}

// The commonest constants go into the handler, and an update in place names its slot once.
static void make_exact(Micro *micro) {
    Form *form = &micro->form;
    Value second = micro->values[MICRO_SECOND];
    bool is_test = form->action == ACTION_BRANCH && op_is(form->op, OP_COMMUTES) && second == 0;
    bool scales =
        form->action == ACTION_OPERATE && form->op == OP_I32_SHL && second < CELL_LITERALS;
    bool counts = form->action == ACTION_OPERATE && form->op == OP_I32_ADD && second == 1;
    if (form->where[MICRO_SECOND] == WHERE_CONSTANT && (is_test || scales || counts))
        form->where[MICRO_SECOND] = WHERE_LITERAL + second;
    if (form->action == ACTION_OPERATE && form->where[MICRO_FIRST] == WHERE_SLOT &&
        micro_writes(micro, micro->values[MICRO_FIRST]))
        form->where[MICRO_RESULT] = WHERE_FIRST;
}

// Any comparison of 32 bits with a constant asks whether a value lies in a range, which may wrap.
static void make_range_test(Micro *micro) {
    Form *form = &micro->form;
    bool is_reversed = form->where[MICRO_FIRST] == WHERE_CONSTANT;
    if (is_reversed == (form->where[MICRO_SECOND] == WHERE_CONSTANT))
        return;
    uint32_t limit = micro->values[is_reversed ? MICRO_FIRST : MICRO_SECOND];
    uint32_t least = op_is(form->op, OP_SIGNED_ORDER) ? 1U << 31 : 0, low = limit, high = limit;
    if (form->op == OP_I32_NE) {
        low = limit + 1;
        high = limit - 1;
    } else if (form->op != OP_I32_EQ) {
        bool is_strict = op_is(form->op, OP_SAME_GIVES_0);
        if (is_strict && limit == least - is_reversed)
            return; // no range is empty
        low = is_reversed ? limit + is_strict : least;
        high = is_reversed ? least - 1 : limit - is_strict;
    }
    if (is_reversed) {
        form->where[MICRO_FIRST] = form->where[MICRO_SECOND];
        micro->values[MICRO_FIRST] = micro->values[MICRO_SECOND];
    }
    form->op = OP_I32_LE_U;
    set_constant(micro, MICRO_ADJUSTMENT, -low);
    set_constant(micro, MICRO_SECOND, high - low);
}

// An access that adds nothing to its address can add an offset of 0.
static void make_general(Micro *micro) {
    Form form = micro->form;
    if (form_is_access(form) && form.where[MICRO_FIRST] != WHERE_CONSTANT &&
        !form.where[MICRO_THIRD] && !form.where[MICRO_ADJUSTMENT])
        set_constant(micro, MICRO_THIRD, 0);
    else if (form.action == ACTION_BRANCH && op_type(form.op) == TYPE_I32)
        make_range_test(micro);
}

Micro micro_variant(const Micro *micro, Variant variant) {
    Micro changed = *micro;
    if (variant == VARIANT_EXACT)
        make_exact(&changed);
    else if (variant == VARIANT_GENERAL)
        make_general(&changed);
    return changed;
}
