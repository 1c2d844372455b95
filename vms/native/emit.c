#include "vms/native/emit.h"

#include "compiler/ir/edit.h"
#include "vms/generate/operation.h"

#include <inttypes.h>

typedef struct {
    char text[16];
} Operand;

static void emit_name(GString *out, const IrFunction *function) {
    g_autofree char *name = g_strdup(function->name);
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    g_string_append_printf(out, "f%u_%s", function->id, name);
}

static Operand operand(const IrValue *user, uint32_t index) {
    Operand result = {""};
    const IrValue *value = index < user->operand_count ? user->operands[index] : NULL;
    if (value && value->kind == IR_CONSTANT)
        g_snprintf(result.text, sizeof result.text, "%uu", (unsigned)value->number);
    else if (value && value->kind == IR_PARAMETER)
        g_snprintf(result.text, sizeof result.text, "a%u", (unsigned)value->number);
    else if (value)
        g_snprintf(result.text, sizeof result.text, "v%u", value->id);
    return result;
}

static bool has_variable(const IrValue *value) {
    return value->kind != IR_PARAMETER && ir_has_result(value);
}

static void emit_computation(GString *out, const IrValue *value) {
    g_string_append(out, "    ");
    if (has_variable(value))
        g_string_append_printf(out, "v%u = ", value->id);
    if (value->kind == IR_PHI) {
        g_string_append_printf(out, "next%u", value->id);
    } else if (value->kind == IR_CALL) {
        emit_name(out, value->callee);
        g_string_append(out, " ARGUMENTS(");
        for (uint32_t i = 0; i < value->operand_count; i++)
            g_string_append_printf(out, "%s%s", i > 0 ? ", " : "", operand(value, i).text);
        g_string_append_c(out, ')');
    } else {
        operation_print(out, value->op, operand(value, 0).text, operand(value, 1).text, NULL);
    }
    g_string_append(out, ";\n");
}

// A phi's next value waits in a variable of its own, so that the phis of a block change together.
// It can therefore be set before the branch, whichever way that goes.
static void emit_phi_inputs(GString *out, const IrBlock *block) {
    for (uint32_t i = 0; i < block->successor_count; i++)
        IR_EACH_PHI (phi, block->successors[i])
            g_string_append_printf(out, "    next%u = %s;\n", phi->id,
                                   operand(phi, block->successor_slots[i]).text);
}

static void emit_resume(GString *out, const IrValue *value) {
    const IrBlock *block = value->block;
    g_string_append_printf(out, "    switch (point%u) {\n", (unsigned)value->number);
    for (uint32_t i = 1; i < block->successor_count; i++)
        g_string_append_printf(out, "    case %u: goto b%u;\n", i, block->successors[i]->id);
    g_string_append_printf(out, "    default: goto b%u;\n    }\n", block->successors[0]->id);
}

static void emit_terminator(GString *out, const IrValue *value) {
    IrBlock **successors = value->block->successors;
    switch (value->kind) {
    case IR_BRANCH:
        g_string_append_printf(out, "    if (%s) goto b%u; else goto b%u;\n",
                               operand(value, 0).text, successors[0]->id, successors[1]->id);
        break;
    case IR_RETURN: g_string_append_printf(out, "    return %s;\n", operand(value, 0).text); break;
    case IR_RESUME: emit_resume(out, value); break;
    case IR_SUSPEND:
        g_string_append_printf(out, "    point%u = %u;\n", (unsigned)value->number, value->point);
        __attribute__((fallthrough));
    default: g_string_append_printf(out, "    goto b%u;\n", successors[0]->id);
    }
}

static void emit_block(GString *out, const IrBlock *block) {
    if (block->id > 0)
        g_string_append_printf(out, "b%u:\n", block->id);
    for (const IrValue *value = block->first; value != block->last; value = value->next)
        if (value->kind != IR_PARAMETER && value->kind != IR_START)
            emit_computation(out, value);
    emit_phi_inputs(out, block);
    emit_terminator(out, block->last);
}

static void emit_variables(GString *out, const IrFunction *function) {
    IR_EACH_VALUE_OF (value, function)
        if (value->kind == IR_PHI)
            g_string_append_printf(out, "    Value v%u, next%u;\n", value->id, value->id);
        else if (has_variable(value))
            g_string_append_printf(out, "    Value v%u;\n", value->id);
    for (uint32_t i = 0; i < function->coroutine_count; i++)
        g_string_append_printf(out, "    uint32_t point%u = 0;\n", i);
}

static void emit_signature(GString *out, const IrFunction *function) {
    g_string_append(out, ir_is_huge(function) ? "UNOPTIMISED " : "");
    g_string_append(out, function->has_result ? "static Value " : "static void ");
    emit_name(out, function);
    g_string_append(out, " PARAMETERS(");
    for (uint32_t i = 0; i < function->parameter_count; i++)
        g_string_append_printf(out, "%sValue a%u", i > 0 ? ", " : "", i);
    g_string_append_c(out, ')');
}

static void emit_function(GString *out, const IrFunction *function) {
    g_string_append_c(out, '\n');
    emit_signature(out, function);
    g_string_append(out, " {\n");
    emit_variables(out, function);
    if (function->call_count > 0)
        g_string_append(out, "    check_stack();\n");
    IR_EACH_BLOCK (block, function)
        emit_block(out, block);
    g_string_append(out, "}\n");
}

char *native_emit(const IrProgram *program, uint64_t memory_size, const char *prelude) {
    GString *out = g_string_new("// Generated by vmduel.\n");
    g_string_append_printf(out, "#define MEMORY_SIZE %" PRIu64 "ull\n#include \"%s\"\n\n",
                           memory_size, prelude);
    IR_EACH_FUNCTION (function, program) {
        emit_signature(out, function);
        g_string_append(out, ";\n");
    }
    IR_EACH_FUNCTION (function, program)
        emit_function(out, function);
    g_string_append(out, "\nENTRY(");
    emit_name(out, program->main);
    g_string_append(out, ")\n");
    return g_string_free(out, false);
}
