// An offset that does not wrap reaches the loader as a saturating addition under its access. One
// micro does both more cheaply, by adding in 64 bits.
#include "vms/direct/analyse.h"

static bool reads_last(const Micro *micro, unsigned from) {
    for (unsigned k = from; k < MICRO_OPERANDS; k++)
        if (micro->form.where[k] == WHERE_LAST)
            return true;
    return false;
}

static bool is_read_again(const Micro *access, const Micro *end) {
    bool is_read = reads_last(access, MICRO_SECOND);
    for (const Micro *micro = access; !is_read && !form_changes_last(micro->form) && ++micro < end;)
        is_read = reads_last(micro, MICRO_FIRST);
    return is_read;
}

// The access that follows the sum at once, if there is one and nothing else needs the sum.
static Micro *find_access(Micro *sum, const Micro *end) {
    if (sum->form.where[MICRO_RESULT] != WHERE_NONE)
        return NULL;
    Micro *next = sum + 1;
    while (next < end && next->form.action == ACTION_NOTHING && !next->starts_cell)
        next++;
    bool follows =
        next < end && form_is_access(next->form) && next->form.where[MICRO_FIRST] == WHERE_LAST;
    return follows && !is_read_again(next, end) ? next : NULL;
}

static void join(Micro *sum, Micro *access) {
    sum->form.op = access->form.op;
    sum->form.where[MICRO_THIRD] = WHERE_CONSTANT;
    sum->values[MICRO_THIRD] = sum->values[MICRO_SECOND];
    sum->form.where[MICRO_SECOND] = access->form.where[MICRO_SECOND];
    sum->values[MICRO_SECOND] = access->values[MICRO_SECOND];
    sum->form.where[MICRO_RESULT] = access->form.where[MICRO_RESULT];
    sum->values[MICRO_RESULT] = access->values[MICRO_RESULT];
    access->form = (Form){.action = ACTION_NOTHING};
}

void micro_join_offsets(Micro *micros, uint32_t count) {
    for (Micro *sum = micros, *end = micros + count; sum < end; sum++) {
        if (sum->form.action != ACTION_OPERATE || sum->form.op != OP_I32_ADD_SAT_U)
            continue;
        micro_order_operands(sum);
        Micro *access =
            sum->form.where[MICRO_SECOND] == WHERE_CONSTANT ? find_access(sum, end) : NULL;
        if (access)
            join(sum, access);
    }
}
