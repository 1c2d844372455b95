// The IR as text.
#include "compiler/ir/analyse.h"
#include "compiler/ir/edit.h"

static void print_operand(GString *text, const IrValue *value) {
    if (!ir_is_constant(value))
        g_string_append_printf(text, "v%u", value->id);
    else if (value->number <= UINT32_MAX && (uint32_t)value->number + 0x10000 < 0x20000)
        g_string_append_printf(text, "%d", (int32_t)value->number);
    else if (value->number >= (Value)-0x10000)
        g_string_append_printf(text, "%dL", (int32_t)value->number);
    else
        g_string_append_printf(text, "0x%" G_GINT64_MODIFIER "x", value->number);
}

static void print_operands(GString *text, const IrValue *value) {
    for (uint32_t i = 0; i < value->operand_count; i++) {
        g_string_append(text, i ? ", " : " ");
        if (value->kind == IR_PHI)
            g_string_append_printf(text, "b%u: ", value->block->predecessors[i]->id);
        print_operand(text, value->operands[i]);
    }
}

static void print_name(GString *text, const IrValue *value) {
    switch (value->kind) {
    case IR_CONSTANT: g_assert_not_reached();
    case IR_PARAMETER: g_string_append_printf(text, "parameter %u", (unsigned)value->number); break;
    case IR_PHI: g_string_append(text, "phi"); break;
    case IR_OPERATION:
        g_string_append(text, op_name(value->op));
        if (ir_is_access(value) && value->offset)
            g_string_append_printf(text, " offset=%u", value->offset);
        break;
    case IR_CALL_TABLE: g_string_append_printf(text, "call_table s%u", value->signature->id); break;
    case IR_SWITCH:
        g_string_append(text, "switch [");
        for (uint32_t i = 0; i <= value->cases->count; i++)
            g_string_append_printf(text, "%sb%u", i ? " " : "",
                                   value->block->successors[value->cases->successors[i]]->id);
        g_string_append_c(text, ']');
        break;
    case IR_CALL: g_string_append_printf(text, "call %s", value->callee->name); break;
    case IR_START: g_string_append_printf(text, "start c%u", (unsigned)value->number); break;
    case IR_JUMP: g_string_append(text, "jump"); break;
    case IR_BRANCH: g_string_append(text, "branch"); break;
    case IR_RETURN: g_string_append(text, "return"); break;
    case IR_SUSPEND:
        g_string_append_printf(text, "suspend c%u at %u", (unsigned)value->number, value->point);
        break;
    case IR_RESUME: g_string_append_printf(text, "resume c%u", (unsigned)value->number); break;
    }
}

static void print_block(GString *text, const IrBlock *block, bool show_loop) {
    g_string_append_printf(text, "b%u:", block->id);
    if (show_loop && ir_is_header(block))
        g_string_append_printf(text, "  // heads a loop of depth %u", block->loop->depth);
    IR_EACH_VALUE (value, block) {
        g_string_append(text, "\n    ");
        if (ir_has_result(value))
            g_string_append_printf(text, "v%u = ", value->id);
        print_name(text, value);
        print_operands(text, value);
    }
    for (uint32_t i = 0; i < block->successor_count; i++)
        g_string_append_printf(text, "%s b%u", i ? "," : " ->", block->successors[i]->id);
    g_string_append_c(text, '\n');
}

void ir_print_function(GString *text, const IrFunction *function) {
    g_string_append_printf(text, "fn %s\n", function->name);
    IR_EACH_BLOCK (block, function)
        print_block(text, block, function->is_analysed);
}
