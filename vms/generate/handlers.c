#include "vms/generate/handlers.h"

#include "vms/generate/operation.h"

// Fields are f0, f1, ... and the effect's nodes v0, v1, ...: a description's own names never
// become C.
typedef char Name[16];

static void print_field(GString *out, const Row *row, unsigned index) {
    const Field *field = &row->fields[index];
    if (field->kind == FIELD_ACCUMULATOR)
        return;
    const char *type = field_is_immediate(field)  ? "uint32_t"
                       : field_is_distance(field) ? "int32_t"
                                                  : "intptr_t";
    g_string_append_printf(out, "    const %s f%u = %s", type, index,
                           field->kind == FIELD_BACK ? "-" : "");
    if (field->popped)
        g_string_append(out, "POP()");
    else if (field->bits)
        g_string_append_printf(out, "%sBITS(%u, %u)", field_is_signed(field) ? "SIGNED_" : "",
                               field->offset, field->span);
    if (field->bias || (!field->bits && !field->popped))
        g_string_append_printf(out, field->bits ? " + %d" : "%d", field->bias);
    g_string_append_printf(out, ";%s%s\n", field->name ? " // " : "",
                           field->name ? field->name : "");
}

static void print_place(GString *out, const Row *row, unsigned index) {
    const Field *field = &row->fields[index];
    if (field->kind == FIELD_ACCUMULATOR)
        g_string_append(out, "acc");
    else
        g_string_append_printf(out,
                               field_is_immediate(field)    ? "f%u"
                               : field->kind == FIELD_DEPTH ? "sp[-1 - f%u]"
                                                            : "fp[f%u]",
                               index);
}

static void print_node(GString *out, const Row *row, unsigned index) {
    const EffectNode *node = &row->effect.nodes[index];
    g_string_append(out, "    ");
    if (node->kind != NODE_OPERATION || !op_is(node->op, OP_NO_RESULT))
        g_string_append_printf(out, "const Value v%u = ", index);
    if (node->kind == NODE_CONSTANT) {
        g_string_append_printf(out, "%" G_GUINT64_FORMAT "U", node->value);
    } else if (node->kind == NODE_FIELD) {
        print_place(out, row, node->value);
    } else {
        Name a, b;
        g_snprintf(a, sizeof a, "v%u", node->operands[0]);
        g_snprintf(b, sizeof b, "v%u", node->operands[1]);
        operation_print(out, node->op, a, b, NULL);
    }
    g_string_append(out, ";\n");
}

// The macro for the row's control takes its length, and then those of the condition, the distance
// and the frame's slot that it has.
static void print_control(GString *out, const Row *row) {
    static const char *const macros[] = {
        [CONTROL_NEXT] = "NEXT", [CONTROL_JUMP] = "JUMP", [CONTROL_BRANCH] = "BRANCH",
        [CONTROL_CALL] = "CALL", [CONTROL_MARK] = "MARK", [CONTROL_SWAP] = "SWAP"};
    const Effect *effect = &row->effect;
    if (effect->control == CONTROL_RETURN) {
        if (effect->value == EFFECT_NONE)
            g_string_append(out, "    LEAVE(0)\n");
        else
            g_string_append_printf(out, "    RETURN(v%u)\n", effect->value);
        return;
    }
    bool has_frame = effect->frame != EFFECT_NO_FIELD;
    bool is_stack_call = effect->control == CONTROL_CALL && !has_frame;
    g_string_append_printf(out, "    %s(%u", is_stack_call ? "STACK_CALL" : macros[effect->control],
                           row->units);
    if (effect->control == CONTROL_BRANCH)
        g_string_append_printf(out, ", v%u", effect->value);
    if (effect->target != EFFECT_NO_FIELD)
        g_string_append_printf(out, ", f%u", effect->target);
    if (has_frame)
        g_string_append_printf(out, ", f%u", effect->frame);
    g_string_append(out, ")\n");
}

void handler_print(GString *out, const Row *row) {
    const Effect *effect = &row->effect;

    for (unsigned i = 0; i < row->field_count; i++)
        print_field(out, row, i);
    for (unsigned i = 0; i < effect->node_count; i++)
        if (row->uses[i] ||
            (effect->nodes[i].kind == NODE_OPERATION && op_is(effect->nodes[i].op, OP_ORDERED)))
            print_node(out, row, i);
    for (unsigned i = 0; i < effect->write_count; i++) {
        g_string_append(out, "    ");
        print_place(out, row, effect->writes[i].place);
        g_string_append_printf(out, " = v%u;\n", effect->writes[i].node);
    }
    if (effect->growth)
        g_string_append_printf(out, "    sp += %d;\n", effect->growth);
    print_control(out, row);
}
