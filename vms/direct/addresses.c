// An access can add two constants to its address: first an adjustment, which wraps, and then an
// offset, which does not. They reach the loader as i32.add and i32.add_sat_u.
#include "vms/direct/analyse.h"

// The micro that computed the access's address, if nothing else reads that.
static Micro *find_address(Micro *access) {
    Value slot = access->values[MICRO_FIRST];
    if (access->form.where[MICRO_FIRST] != WHERE_SLOT || !(access->last_reads >> MICRO_FIRST & 1) ||
        micro_has_slot(access, MICRO_SECOND, slot))
        return NULL;
    for (Micro *micro = access - 1; access - micro <= PEEPHOLE; micro--) {
        if (micro->starts_cell || form_is(micro->form, ACTIONS_OF_CONTROL))
            break;
        if (micro_writes(micro, slot))
            return micro;
        if (micro_reads(micro, slot))
            break;
    }
    return NULL;
}

// If the address is this sum of a slot and a constant, the constant becomes the access's `operand`.
static void join(Micro *access, Op op, unsigned operand) {
    Micro *sum = find_address(access);
    if (!sum || sum->form.action != ACTION_OPERATE || sum->form.op != op)
        return;
    unsigned base = sum->form.where[MICRO_FIRST] == WHERE_SLOT ? MICRO_FIRST : MICRO_SECOND;
    unsigned constant = MICRO_FIRST + MICRO_SECOND - base;
    if (sum->form.where[constant] != WHERE_CONSTANT || sum->form.where[base] != WHERE_SLOT)
        return;
    for (const Micro *between = sum + 1; between < access; between++)
        if (micro_writes(between, sum->values[base]))
            return;
    access->values[MICRO_FIRST] = sum->values[base];
    access->last_reads = (sum->last_reads >> base & 1) << MICRO_FIRST;
    access->form.where[operand] = WHERE_CONSTANT;
    access->values[operand] = VALUE_AS_I32(sum->values[constant]);
    sum->form = (Form){.action = ACTION_NOTHING};
}

void micro_join_addresses(MicroCode *code) {
    for (Micro *micro = micro_begin(code); micro < micro_end(code); micro++)
        if (form_is_access(micro->form)) {
            join(micro, OP_I32_ADD_SAT_U, MICRO_THIRD);
            join(micro, OP_I32_ADD, MICRO_ADJUSTMENT);
        }
}
