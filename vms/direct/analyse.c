#include "vms/direct/analyse.h"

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
    for (unsigned k = MICRO_FIRST; k < MICRO_OPERANDS; k++) {
        where[k] = swapped.form.where[MICRO_FIRST + MICRO_SECOND - k];
        micro->values[k] = swapped.values[MICRO_FIRST + MICRO_SECOND - k];
    }
}

// Leaves out the micros that do nothing, unless one is all that its cell would hold.
static void keep_micros(MicroCode *code, const GArray *micros) {
    for (guint i = 0; i < micros->len; i++) {
        Micro micro = g_array_index(micros, Micro, i);
        micro_order_operands(&micro);
        if (micro.is_target)
            code->starts[micro.instruction] = code->micros->len;
        if (micro.form.action == ACTION_NOTHING && !micro.starts_cell)
            continue;
        if (!micro.starts_cell) {
            const Micro *last = &g_array_index(code->micros, Micro, code->micros->len - 1);
            if (last->form.action == ACTION_NOTHING) {
                micro.instruction = last->instruction;
                micro.is_target = last->is_target;
                micro.starts_cell = true;
                g_array_set_size(code->micros, code->micros->len - 1);
            }
        }
        g_array_append_val(code->micros, micro);
    }
}

static void analyse_function(MicroCode *code, const Bytecode *bytecode, uint32_t index, bool fuse,
                             GArray *scratch) {
    Places places = micro_split(bytecode, &bytecode->functions[index], fuse,
                                g_array_set_size(scratch, 0), code->starts);
    Micro *micros = (Micro *)scratch->data, *end = micros + scratch->len;
    for (Micro *micro = micros; micro < end; micro++)
        if (form_is(micro->form, ACTIONS_WITH_LABEL))
            micro->target = code->starts[micro->target];
    micro_propagate_constants(micros, scratch->len);
    code->windows[index] = micro_place_operands(micros, scratch->len, places);
    for (Micro *micro = micros; micro < end; micro++)
        if (form_is(micro->form, ACTIONS_WITH_LABEL))
            micro->target = micros[micro->target].instruction;
    keep_micros(code, scratch);
}

MicroCode micro_analyse(const Bytecode *bytecode, bool fuse) {
    MicroCode code = {
        g_array_sized_new(false, false, sizeof(Micro), 2 * bytecode->instruction_count),
        g_new(uint32_t, bytecode->instruction_count), g_new(uint32_t, bytecode->function_count)};
    g_autoptr(GArray) scratch = g_array_new(false, false, sizeof(Micro));
    for (uint32_t i = 0; i < bytecode->function_count; i++)
        analyse_function(&code, bytecode, i, fuse, scratch);
    return code;
}

void micro_code_clear(MicroCode *code) {
    g_array_unref(code->micros);
    g_free(code->starts);
    g_free(code->windows);
}
