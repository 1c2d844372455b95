#include "vms/direct/micro.h"

static bool is_result(const Micro *micro, unsigned operand) {
    return where_is_slot(micro->form.where[operand]) &&
           where_is_slot(micro->form.where[MICRO_RESULT]) &&
           micro->values[operand] == micro->values[MICRO_RESULT];
}

void micro_order_operands(Micro *micro) {
    uint8_t *where = micro->form.where;
    if (!form_wants_swap(micro->form, is_result(micro, MICRO_FIRST),
                         is_result(micro, MICRO_SECOND)))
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
