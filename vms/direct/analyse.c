#include "vms/direct/analyse.h"

#include "vms/direct/generic.h"

// Leaves out a micro that does nothing, unless it is all that its cell would hold.
static void keep(MicroCode *code, Micro micro) {
    if (micro.is_target)
        code->starts[micro.instruction] = code->micros->len;
    if (micro.form.action == ACTION_NOTHING && !micro.starts_cell)
        return;
    for (unsigned k = MICRO_FIRST; k < MICRO_OPERANDS; k++)
        if (micro.form.where[k] == WHERE_CONSTANT)
            micro.form.where[k] = generic_constant_home(micro.form, k, micro.values[k]);
    micro_order_operands(&micro);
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

// A rare operation only sets the last result, and a move takes that to its home.
static void keep_rare(MicroCode *code, Micro micro) {
    Micro move = {{ACTION_MOVE, .where = {micro.form.where[MICRO_RESULT], WHERE_LAST}},
                  .values = {micro.values[MICRO_RESULT]},
                  .origin = micro.origin,
                  .instruction = micro.origin};
    micro.form.where[MICRO_RESULT] = WHERE_NONE;
    keep(code, micro);
    keep(code, move);
}

static void keep_micros(MicroCode *code, Micro *micro, const Micro *end) {
    for (; micro < end; micro++) {
        if (micro->form.action == ACTION_SWITCH) {
            micro->target = code->cases->len;
            keep(code, *micro);
            for (Value left = micro->values[MICRO_SECOND] + 1; left > 0; left--)
                g_array_append_vals(code->cases, &(++micro)->target, 1);
        } else if (micro->form.where[MICRO_RESULT] != WHERE_NONE &&
                   generic_rank(micro->form) == RANK_RARE) {
            keep_rare(code, *micro);
        } else {
            keep(code, *micro);
        }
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
    if (bytecode->isa->offset_op == OP_I32_ADD_SAT_U)
        micro_simplify_offsets(micros, scratch->len);
    for (Micro *micro = micros; micro < end; micro++)
        if (form_is(micro->form, ACTIONS_WITH_LABEL))
            micro->target = micros[micro->target].instruction;
    keep_micros(code, micros, end);
}

MicroCode micro_analyse(const Bytecode *bytecode, bool fuse) {
    MicroCode code = {
        g_array_sized_new(false, false, sizeof(Micro), 2 * bytecode->instruction_count),
        g_array_new(false, false, sizeof(uint32_t)), g_new(uint32_t, bytecode->instruction_count),
        g_new(uint32_t, bytecode->function_count)};
    g_autoptr(GArray) scratch = g_array_new(false, false, sizeof(Micro));
    for (uint32_t i = 0; i < bytecode->function_count; i++)
        analyse_function(&code, bytecode, i, fuse, scratch);
    return code;
}

void micro_code_clear(MicroCode *code) {
    g_array_unref(code->micros);
    g_array_unref(code->cases);
    g_free(code->starts);
    g_free(code->windows);
}
