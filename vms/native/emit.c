#include "vms/native/emit.h"

#include "compiler/ir/shape.h"

#include <inttypes.h>

enum { NAMES_PER_LINE = 12 };

static void emit_name(GString *out, const IrFunction *function) {
    g_autofree char *name = g_strdup(function->name);
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    g_string_append_printf(out, "f%u_%s", function->id, name);
}

static void emit_value(GString *out, const IrValue *value) {
    if (value->kind == IR_CONSTANT)
        g_string_append_printf(out, "%uu", value->number);
    else if (value->kind == IR_PARAMETER)
        g_string_append_printf(out, "a%u", value->number);
    else
        g_string_append_printf(out, "v%u", value->id);
}

static void emit_operands(GString *out, const IrValue *value) {
    g_string_append_c(out, '(');
    for (uint32_t i = 0; i < value->operand_count; i++) {
        g_string_append(out, i > 0 ? ", " : "");
        emit_value(out, value->operands[i]);
    }
    g_string_append_c(out, ')');
}

static bool has_variable(const IrValue *value) {
    return value->kind == IR_PHI || (value->kind == IR_CALL && value->callee->has_result) ||
           (value->kind == IR_OPERATION && !op_is(value->op, OP_NO_RESULT));
}

static void emit_computation(GString *out, const IrValue *value) {
    g_string_append(out, "    ");
    if (has_variable(value))
        g_string_append_printf(out, "v%u = ", value->id);
    if (value->kind == IR_PHI) {
        g_string_append_printf(out, "next%u", value->id);
    } else if (value->kind == IR_CALL) {
        emit_name(out, value->callee);
        g_string_append(out, " ARGUMENTS");
        emit_operands(out, value);
    } else {
        g_string_append_printf(out, "%s_%s",
                               op_is(value->op, OP_ORDERED) ? "ordered" : "arithmetic",
                               op_table[value->op].name);
        emit_operands(out, value);
    }
    g_string_append(out, ";\n");
}

// A phi's next value waits in a variable of its own, so that the phis of a block change together.
static void emit_phi_inputs(GString *out, const IrBlock *target, uint32_t edge) {
    for (const IrValue *phi = target->first; phi->kind == IR_PHI; phi = phi->next) {
        g_string_append_printf(out, "    next%u = ", phi->id);
        emit_value(out, phi->operands[edge]);
        g_string_append(out, ";\n");
    }
}

static void emit_resume(GString *out, const IrValue *value) {
    const IrBlock *block = value->block;
    g_string_append_printf(out, "    switch (point%u) {\n", value->number);
    for (uint32_t i = 1; i < block->successor_count; i++)
        g_string_append_printf(out, "    case %u: goto b%u;\n", i, block->successors[i]->id);
    g_string_append_printf(out, "    default: goto b%u;\n    }\n", block->successors[0]->id);
}

static void emit_terminator(GString *out, const IrValue *value) {
    IrBlock **successors = value->block->successors;
    switch (value->kind) {
    case IR_BRANCH:
        g_string_append(out, "    if ");
        emit_operands(out, value);
        g_string_append_printf(out, " goto b%u; else goto b%u;\n", successors[0]->id,
                               successors[1]->id);
        break;
    case IR_RETURN:
        g_string_append(out, value->operand_count > 0 ? "    return " : "    return");
        if (value->operand_count > 0)
            emit_value(out, value->operands[0]);
        g_string_append(out, ";\n");
        break;
    case IR_RESUME: emit_resume(out, value); break;
    case IR_SUSPEND:
        g_string_append_printf(out, "    point%u = %u;\n", value->number, value->point);
        __attribute__((fallthrough));
    default: g_string_append_printf(out, "    goto b%u;\n", successors[0]->id);
    }
}

static void emit_block(GString *out, const IrBlock *block, const GString *phi_inputs) {
    if (block->id > 0)
        g_string_append_printf(out, "b%u:\n", block->id);
    for (const IrValue *value = block->first; value != block->last; value = value->next)
        if (value->kind != IR_PARAMETER && value->kind != IR_START)
            emit_computation(out, value);
    g_string_append(out, phi_inputs->str);
    emit_terminator(out, block->last);
}

static void emit_variables(GString *out, const IrFunction *function) {
    unsigned count = 0;
    for (uint32_t i = 0; i < function->block_count; i++) {
        for (const IrValue *value = function->blocks[i]->first; value; value = value->next) {
            if (!has_variable(value))
                continue;
            if (count % NAMES_PER_LINE == 0)
                g_string_append(out, count > 0 ? ";\n    uint32_t " : "    uint32_t ");
            else
                g_string_append(out, ", ");
            g_string_append_printf(out, "v%u", value->id);
            if (value->kind == IR_PHI)
                g_string_append_printf(out, ", next%u", value->id);
            count++;
        }
    }
    g_string_append(out, count > 0 ? ";\n" : "");
    for (uint32_t i = 0; i < function->coroutine_count; i++)
        g_string_append_printf(out, "    uint32_t point%u = 0;\n", i);
}

static void emit_signature(GString *out, const IrFunction *function) {
    g_string_append(out, ir_shape(function).is_huge ? "UNOPTIMISED " : "");
    g_string_append(out, function->has_result ? "static uint32_t " : "static void ");
    emit_name(out, function);
    g_string_append(out, " PARAMETERS(");
    for (uint32_t i = 0; i < function->parameter_count; i++)
        g_string_append_printf(out, "%suint32_t a%u", i > 0 ? ", " : "", i);
    g_string_append_c(out, ')');
}

static void emit_function(GString *out, const IrFunction *function) {
    g_string_append_c(out, '\n');
    emit_signature(out, function);
    g_string_append(out, " {\n");
    emit_variables(out, function);
    if (ir_shape(function).calls)
        g_string_append(out, "    check_stack();\n");

    g_autofree GString **phi_inputs = g_new(GString *, function->block_count);
    for (uint32_t i = 0; i < function->block_count; i++)
        phi_inputs[i] = g_string_new(NULL);
    for (uint32_t i = 0; i < function->block_count; i++) {
        const IrBlock *target = function->blocks[i];
        for (uint32_t edge = 0; edge < target->predecessor_count; edge++)
            emit_phi_inputs(phi_inputs[target->predecessors[edge]->id], target, edge);
    }
    for (uint32_t i = 0; i < function->block_count; i++) {
        emit_block(out, function->blocks[i], phi_inputs[i]);
        g_string_free(phi_inputs[i], true);
    }
    g_string_append(out, "}\n");
}

char *native_emit(const IrProgram *program, uint64_t memory_size, const char *prelude) {
    GString *out = g_string_new("// Generated by vmduel.\n");
    g_string_append_printf(out, "#define MEMORY_SIZE %" PRIu64 "ull\n#include \"%s\"\n\n",
                           memory_size, prelude);
    for (uint32_t i = 0; i < program->function_count; i++) {
        emit_signature(out, program->functions[i]);
        g_string_append(out, ";\n");
    }
    for (uint32_t i = 0; i < program->function_count; i++)
        emit_function(out, program->functions[i]);
    g_string_append(out, "\nENTRY(");
    emit_name(out, program->main);
    g_string_append(out, ")\n");
    return g_string_free(out, false);
}
