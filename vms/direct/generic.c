#include "vms/direct/generic.h"

#define HOME(where) (1U << (where))

static Rank rank_of_operation(Op op) {
    switch (op) {
    case OP_I32_SHR_S:
    case OP_I32_ADD_SAT_U: // an access inherits its operand
    case OP_I64_ADD:
    case OP_I64_AND:
    case OP_I64_OR:
    case OP_I64_XOR: return RANK_CORE;

    case OP_I32_DIV_S:
    case OP_I32_REM_S:
    case OP_I32_WRAP_I64:
    case OP_I64_SUB:
    case OP_I64_MUL:
    case OP_F32_ADD ... OP_F32_DIV:
    case OP_F64_ADD ... OP_F64_DIV:
    case OP_F64_ABS:
    case OP_F64_NEG:
    case OP_F64_SQRT:
    case OP_F64_CONVERT_I32_S:
    case OP_SELECT:
    case OP_GLOBAL_GET: return RANK_COMMON;

    default:
        // What VMC has a word or a symbol for has a short name.
        if (op_table[op].short_name || op_is(op, OP_LOADS | OP_STORES))
            return RANK_CORE;
        return op_is(op, OP_SHIFTS | OP_SIGN_EXTENDS | OP_SIGNED_ORDER | OP_UNSIGNED_ORDER)
                   ? RANK_COMMON
                   : RANK_RARE;
    }
}

Rank generic_rank(Form form) {
    return form.action == ACTION_OPERATE ? rank_of_operation(form.op) : RANK_CORE;
}

// A move and a return take any type, so they have both widths. An operation has that of its type.
static unsigned constant_homes(Form form, unsigned operand) {
    if (form_is(form, 1 << ACTION_MOVE | 1 << ACTION_RETURN))
        return HOME(WHERE_CONSTANT) | HOME(WHERE_WIDE);
    if (!form_is(form, ACTIONS_WITH_OP))
        return HOME(WHERE_CONSTANT);
    if (form.op == OP_I32_SHL && operand == MICRO_SECOND)
        return HOME(WHERE_CONSTANT) | HOME(WHERE_ONE) | HOME(WHERE_TWO);
    ValueType type = op_table[form.op].operands[operand - MICRO_FIRST];
    return HOME(type == TYPE_I64 || type == TYPE_F64 ? WHERE_WIDE : WHERE_CONSTANT);
}

Where generic_constant_home(Form form, unsigned operand, Value constant) {
    unsigned homes = constant_homes(form, operand);
    if (homes & HOME(WHERE_ONE) && (constant == 1 || constant == 2))
        return constant == 1 ? WHERE_ONE : WHERE_TWO;
    bool is_wide = homes & HOME(WHERE_WIDE) && (constant > UINT32_MAX || homes == HOME(WHERE_WIDE));
    return is_wide ? WHERE_WIDE : WHERE_CONSTANT;
}

static unsigned spare_home(Form form) {
    return generic_rank(form) == RANK_CORE ? HOME(WHERE_SPARE) : 0;
}

static unsigned result_homes(Form form) {
    if (form_is(form, ACTIONS_OF_COROUTINES))
        return HOME(WHERE_VARIABLE);
    if (form.action == ACTION_MOVE)
        return HOME(WHERE_SPARE) | HOME(WHERE_VARIABLE);
    if (form.action != ACTION_OPERATE || op_is(form.op, OP_NO_RESULT) ||
        generic_rank(form) == RANK_RARE)
        return HOME(WHERE_NONE);
    return HOME(WHERE_NONE) | spare_home(form) | HOME(WHERE_VARIABLE);
}

// The form has the homes of its result and of the operands before this one.
static unsigned operand_homes(Form form, unsigned operand) {
    unsigned any =
        HOME(WHERE_LAST) | spare_home(form) | HOME(WHERE_MEMORY) | constant_homes(form, operand);
    if (form.where[MICRO_RESULT] == WHERE_VARIABLE && operand != MICRO_THIRD)
        any |= HOME(WHERE_VARIABLE);
    if (form_is_access(form) && operand == MICRO_THIRD && form.where[MICRO_FIRST] != WHERE_CONSTANT)
        return HOME(WHERE_NONE) | HOME(WHERE_CONSTANT);
    if (form_is(form, ACTIONS_WITH_OP))
        return operand <= op_table[form.op].arity ? any : HOME(WHERE_NONE);
    if (form_is(form, 1 << ACTION_SWITCH | 1 << ACTION_CALL_TABLE) && operand != MICRO_THIRD)
        return operand == MICRO_FIRST ? any : HOME(WHERE_CONSTANT);
    switch (operand == MICRO_FIRST ? form.action : ACTION_NOTHING) {
    case ACTION_MOVE: return any;
    case ACTION_RETURN: return any | HOME(WHERE_NONE);
    case ACTION_SWAP: return HOME(WHERE_VARIABLE);
    default: return HOME(WHERE_NONE);
    }
}

// Gives the form each choice of homes from this operand on.
static void add_forms(GArray *forms, Form form, unsigned operand) {
    if (operand == MICRO_OPERANDS) {
        if (!form_folds(form) && !form_wants_swap(form, form.where[MICRO_FIRST] == WHERE_VARIABLE,
                                                  form.where[MICRO_SECOND] == WHERE_VARIABLE))
            g_array_append_val(forms, form);
        return;
    }
    unsigned homes = operand == MICRO_RESULT ? result_homes(form) : operand_homes(form, operand);
    for (; homes; homes &= homes - 1) {
        form.where[operand] = __builtin_ctz(homes);
        add_forms(forms, form, operand + 1);
    }
}

static void add_operations(Repertoire *repertoire, const Row *row) {
    ROW_EACH_CHOICE (choice, row) {
        for (unsigned i = 0; i < choice->effect.node_count; i++)
            if (choice->effect.nodes[i].kind == NODE_OPERATION)
                repertoire->has[choice->effect.nodes[i].op] = true;
    }
}

Repertoire generic_repertoire(const Isa *isa) {
    Repertoire repertoire = {.has = {[OP_I32_ADD] = true, [OP_I32_ADD_SAT_U] = true}};
    for (unsigned i = 0; i < isa->row_count; i++)
        add_operations(&repertoire, isa->rows[i]);
    return repertoire;
}

GArray *generic_forms(const Repertoire *repertoire) {
    GArray *forms = g_array_new(false, false, sizeof(Form));
    for (Op op = 0; op < OP_COUNT; op++) {
        if (repertoire->has[op])
            add_forms(forms, (Form){ACTION_OPERATE, op, {0}}, MICRO_RESULT);
        if (repertoire->has[op] && op_is(op, OP_COMPARES))
            add_forms(forms, (Form){ACTION_BRANCH, op, {0}}, MICRO_RESULT);
    }
    for (Action action = 0; action < ACTION_COUNT; action++)
        if (!form_is((Form){.action = action}, ACTIONS_WITH_OP) &&
            (action != ACTION_CALL_TABLE || repertoire->has[OP_TABLE_FIND]))
            add_forms(forms, (Form){.action = action}, MICRO_RESULT);
    return forms;
}
