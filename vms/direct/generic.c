#include "vms/direct/generic.h"

#define HOME(where) (1U << (where))

static bool is_common(Form form) {
    if (!form_is(form, ACTIONS_WITH_OP))
        return true;
    switch (form.op) {
    case OP_I32_SHR_S:
    case OP_I32_LT_S:
    case OP_I32_LE_S:
    case OP_I64_ADD ... OP_I64_MUL:
    case OP_I64_AND ... OP_I64_XOR:
    case OP_F32_ADD ... OP_F32_DIV:
    case OP_F64_ADD ... OP_F64_DIV:
    case OP_SELECT: return true;
    // What VMC has a word or a symbol for has a short name.
    default: return op_table[form.op].short_name || form_is_access(form);
    }
}

static unsigned first_homes(Where head, unsigned count) {
    return HOME(head + count) - HOME(head);
}

static unsigned queued_homes(Form form, unsigned operand) {
    bool is_float = form_is(form, ACTIONS_WITH_OP) &&
                    type_is_float(op_table[form.op].operands[operand - MICRO_FIRST]);
    bool is_stored = form.action == ACTION_OPERATE && operand == MICRO_SECOND &&
                     op_is(form.op, OP_STORES) && op_width(form.op) >= sizeof(float);
    if (!is_common(form))
        return HOME(WHERE_INTEGER) | (is_float ? HOME(WHERE_FLOAT) : 0);
    unsigned floats = is_float || form.action == ACTION_MOVE ? CELL_FLOATS : is_stored;
    return first_homes(WHERE_INTEGER, CELL_INTEGERS) | first_homes(WHERE_FLOAT, floats);
}

bool generic_can_read(Form form, unsigned operand, Where queued) {
    return form.action != ACTION_SWAP && queued_homes(form, operand) & HOME(queued);
}

// A move and a return take any type, so they have both widths. An operation has that of its type.
static unsigned constant_homes(Form form, unsigned operand) {
    if (form_is(form, 1 << ACTION_MOVE | 1 << ACTION_RETURN))
        return HOME(WHERE_CONSTANT) | HOME(WHERE_WIDE);
    if (!form_is(form, ACTIONS_WITH_OP))
        return HOME(WHERE_CONSTANT);
    ValueType type = op_table[form.op].operands[operand - MICRO_FIRST];
    return HOME(type == TYPE_I64 || type == TYPE_F64 ? WHERE_WIDE : WHERE_CONSTANT);
}

Where generic_constant_home(Form form, unsigned operand, Value constant) {
    unsigned homes = constant_homes(form, operand);
    bool is_wide = homes & HOME(WHERE_WIDE) && (constant > UINT32_MAX || homes == HOME(WHERE_WIDE));
    return is_wide ? WHERE_WIDE : WHERE_CONSTANT;
}

static unsigned result_homes(Form form) {
    if (form_is(form, ACTIONS_OF_COROUTINES))
        return HOME(WHERE_SLOT);
    if (form.action == ACTION_MOVE)
        return HOME(WHERE_SLOT) | HOME(WHERE_FLOAT) | HOME(WHERE_INTEGER);
    return HOME(WHERE_NONE) | (form_queue(form) ? HOME(WHERE_SLOT) : 0);
}

// The form has the homes of its result and of the operands before this one.
static unsigned operand_homes(Form form, unsigned operand) {
    if (form_is_access(form) && operand >= MICRO_THIRD && form.where[MICRO_FIRST] != WHERE_CONSTANT)
        return HOME(WHERE_NONE) | HOME(WHERE_CONSTANT);
    if (operand == MICRO_ADJUSTMENT ||
        (form_is(form, ACTIONS_WITH_OP) && operand > op_table[form.op].arity))
        return HOME(WHERE_NONE);
    unsigned any = queued_homes(form, operand) | HOME(WHERE_SLOT) | constant_homes(form, operand);
    if (form_is(form, ACTIONS_WITH_OP))
        return any;
    if (form_is(form, 1 << ACTION_SWITCH | 1 << ACTION_CALL_TABLE) && operand != MICRO_THIRD)
        return operand == MICRO_FIRST ? any : HOME(WHERE_CONSTANT);
    switch (operand == MICRO_FIRST ? form.action : ACTION_NOTHING) {
    case ACTION_MOVE: return form_queue(form) ? HOME(WHERE_SLOT) : any;
    case ACTION_RETURN: return any | HOME(WHERE_NONE);
    case ACTION_SWAP: return HOME(WHERE_SLOT);
    default: return HOME(WHERE_NONE);
    }
}

// Gives the form each choice of homes from this operand on.
static void add_forms(GArray *forms, Form form, unsigned operand) {
    if (operand == MICRO_OPERANDS) {
        if (!form_folds(form) && !form_wants_swap(form))
            g_array_append_val(forms, form);
        return;
    }
    unsigned homes = operand == MICRO_RESULT ? result_homes(form) : operand_homes(form, operand);
    for (; homes; homes &= homes - 1) {
        form.where[operand] = __builtin_ctz(homes);
        add_forms(forms, form, operand + 1);
    }
}

GArray *generic_forms(void) {
    GArray *forms = g_array_new(false, false, sizeof(Form));
    for (Op op = 0; op < OP_COUNT; op++) {
        add_forms(forms, (Form){ACTION_OPERATE, .op = op}, MICRO_RESULT);
        for (unsigned loops = 0; loops < 2 && op_is(op, OP_COMPARES); loops++)
            add_forms(forms, (Form){ACTION_BRANCH, op, .loops = loops}, MICRO_RESULT);
    }
    for (Action action = 0; action < ACTION_COUNT; action++)
        if (!form_is((Form){.action = action}, ACTIONS_WITH_OP))
            add_forms(forms, (Form){.action = action}, MICRO_RESULT);
    add_forms(forms, (Form){ACTION_JUMP, .loops = true}, MICRO_RESULT);
    return forms;
}
