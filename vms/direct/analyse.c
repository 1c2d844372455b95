#include "vms/direct/analyse.h"

#include "vms/direct/generic.h"

// Folds each empty micro into the next, unless it is all that its cell would hold, and gathers the
// cases of switches.
static void finish(MicroCode *code) {
    Micro *kept = micro_begin(code);
    for (const Micro *next = kept; next < micro_end(code); next++) {
        Micro micro = *next;
        for (unsigned k = MICRO_FIRST; k <= MICRO_THIRD; k++)
            if (micro.form.where[k] == WHERE_CONSTANT)
                micro.form.where[k] = generic_constant_home(micro.form, k, micro.values[k]);
        micro_order_operands(&micro);
        micro.form.loops = form_is(micro.form, ACTIONS_JUMPING) && micro.target <= micro.origin;
        if (micro.form.action == ACTION_SWITCH) {
            micro.target = code->cases->len;
            for (Value left = micro.values[MICRO_SECOND] + 1; left > 0; left--)
                g_array_append_vals(code->cases, &(++next)->target, 1);
        }
        if (!micro.starts_cell && kept[-1].form.action == ACTION_NOTHING) {
            kept--;
            micro.instruction = kept->instruction;
            micro.is_target = kept->is_target;
            micro.starts_cell = true;
        }
        *kept++ = micro;
    }
    g_array_set_size(code->micros, kept - micro_begin(code));
}

MicroCode micro_analyse(const Bytecode *bytecode, const BytecodeFunction *function, bool fuse) {
    MicroCode code = micro_split(bytecode, function, fuse);
    micro_propagate_constants(&code);
    micro_find_liveness(&code);
    micro_sweep(&code);
    micro_coalesce(&code);
    micro_sweep(&code);
    micro_join_addresses(&code);
    micro_place_operands(&code);
    micro_sweep(&code);
    finish(&code);
    return code;
}

void micro_code_clear(MicroCode *code) {
    g_array_unref(code->micros);
    g_array_unref(code->cases);
    g_free(code->live);
}
