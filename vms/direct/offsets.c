// An offset that does not wrap reaches the loader as a saturating addition under its access. One
// micro does both more cheaply, by adding in 64 bits.
#include "vms/direct/analyse.h"

#include "compiler/ops/host.h"

static bool reads_last(const Micro *micro, unsigned from) {
    for (unsigned k = from; k < MICRO_OPERANDS; k++)
        if (micro->form.where[k] == WHERE_LAST)
            return true;
    return false;
}

// The access reads the last result as its address. Does anything else read it?
static bool is_read_again(const Micro *access, const Micro *end) {
    for (const Micro *micro = access; micro < end; micro++) {
        if (reads_last(micro, micro == access ? MICRO_SECOND : MICRO_FIRST))
            return true;
        if (form_changes_last(micro->form))
            break;
    }
    return false;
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

// The bit for the slot that an operand is, or 0.
static uint64_t bit_of(const Micro *micro, unsigned operand) {
    Value slot = micro->values[operand];
    return where_is_slot(micro->form.where[operand]) && slot < 64 ? (uint64_t)1 << slot : 0;
}

// Memory ends a page or more below 2^32. So a slot that has served as an address takes a smaller
// offset without wrapping, and the shapes that were mined from VMC's plain additions can serve.
static void simplify_sum(Micro *sum, const Micro *end, uint64_t addresses) {
    micro_order_operands(sum);
    Micro *access = sum->form.where[MICRO_SECOND] == WHERE_CONSTANT ? find_access(sum, end) : NULL;
    if (!access)
        return;
    bool cannot_wrap =
        addresses & bit_of(sum, MICRO_FIRST) && sum->values[MICRO_SECOND] < MEMORY_PAGE_SIZE;
    if (cannot_wrap && op_table[access->form.op].short_name)
        sum->form.op = OP_I32_ADD;
    else
        join(sum, access);
}

void micro_simplify_offsets(Micro *micros, uint32_t count) {
    uint64_t addresses = 0;
    for (Micro *micro = micros, *end = micros + count; micro < end; micro++) {
        if (micro->is_target || form_is(micro->form, ACTIONS_LEAVING))
            addresses = 0;
        if (micro->form.action == ACTION_OPERATE && micro->form.op == OP_I32_ADD_SAT_U)
            simplify_sum(micro, end, addresses);
        if (form_is_access(micro->form))
            addresses |= bit_of(micro, MICRO_FIRST);
        addresses &= ~bit_of(micro, MICRO_RESULT);
    }
}
