#include "vms/generate/handlers.h"

#include "vms/generate/operation.h"

// Fields are f0, f1, ... and the effect's nodes v0, v1, ...: a description's own names never
// become C.
typedef char Name[16];

static void print_field(GString *out, const Row *row, unsigned index) {
    const Field *field = &row->fields[index];
    if (field->kind == FIELD_ACCUMULATOR || field == row->selector)
        return;
    // A popped distance is verified, so it need not be cut to 32 bits on its way to the pc.
    const char *type = field_is_immediate(field)                    ? "uint32_t"
                       : field_is_distance(field) && !field->popped ? "int32_t"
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
    g_string_append_printf(out, field->name ? "; /* %s */\n" : ";\n", field->name);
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

// An address that is a sum with no wrapping is given in its two parts, which the access adds.
static void name_operands(const Row *row, const EffectNode *node, Name names[OP_OPERANDS]) {
    for (unsigned i = 0; i < OP_OPERANDS; i++)
        g_snprintf(names[i], sizeof(Name), i < op_table[node->op].arity ? "v%u" : "0",
                   node->operands[i]);
    const EffectNode *address = &row->effect.nodes[node->operands[0]];
    bool takes_offset = true;
    ROW_EACH_CHOICE (choice, row)
        takes_offset &= effect_op_is_addressed(choice->effect.nodes[node - row->effect.nodes].op);
    if (takes_offset && address->kind == NODE_OPERATION && address->op == OP_I32_ADD_SAT_U) {
        g_snprintf(names[0], sizeof(Name), "v%u", address->operands[0]);
        g_snprintf(names[2], sizeof(Name), "v%u", address->operands[1]);
    }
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
        Name names[OP_OPERANDS];
        name_operands(row, node, names);
        if (row->members && index == row->selected)
            g_string_append_printf(out, "ORDERED(NAME, %s, %s, %s)", names[0], names[1], names[2]);
        else
            operation_print(out, node->op, names[0], names[1], names[2]);
    }
    g_string_append(out, ";\n");
}

static bool may_grow_memory(const Row *row) {
    ROW_EACH_CHOICE (choice, row)
        for (unsigned i = 0; i < choice->effect.ordered_count; i++)
            if (op_is(choice->effect.nodes[choice->effect.ordered[i]].op, OP_GROWS))
                return true;
    return false;
}

static const char *control_macro(const Effect *effect) {
    static const char *const macros[] = {
        [CONTROL_NEXT] = "NEXT",     [CONTROL_JUMP] = "JUMP", [CONTROL_BRANCH] = "BRANCH",
        [CONTROL_SWITCH] = "SWITCH", [CONTROL_MARK] = "MARK", [CONTROL_SWAP] = "SWAP"};
    static const char *const calls[2][2] = {{"STACK_CALL", "CALL"},
                                            {"STACK_TABLE_CALL", "TABLE_CALL"}};
    return effect->control == CONTROL_CALL
               ? calls[effect_calls_table(effect)][effect->frame != EFFECT_NO_FIELD]
               : macros[effect->control];
}

// The macro for the row's control takes its length, and then those of the value, the distance and
// the frame's slot that it has.
static void print_control(GString *out, const Row *row) {
    const Effect *effect = &row->effect;
    if (effect->control == CONTROL_RETURN) {
        if (effect->value == EFFECT_NONE)
            g_string_append(out, "    LEAVE(0)\n");
        else
            g_string_append_printf(out, "    RETURN(v%u)\n", effect->value);
        return;
    }
    g_string_append_printf(out, "    %s(%u", control_macro(effect), row->units);
    if (effect->value != EFFECT_NONE)
        g_string_append_printf(out, ", v%u", effect->value);
    if (effect->target != EFFECT_NO_FIELD)
        g_string_append_printf(out, ", f%u", effect->target);
    if (effect->frame != EFFECT_NO_FIELD)
        g_string_append_printf(out, ", f%u", effect->frame);
    g_string_append(out, ")\n");
}

static void print_body(GString *out, const Row *row) {
    const Effect *effect = &row->effect;

    for (unsigned i = 0; i < row->field_count; i++)
        print_field(out, row, i);
    for (unsigned i = 0; i < effect->node_count; i++)
        if (row->uses[i] || (row->members && i == row->selected) ||
            (effect->nodes[i].kind == NODE_OPERATION && op_is(effect->nodes[i].op, OP_ORDERED)))
            print_node(out, row, i);
    for (unsigned i = 0; i < effect->write_count; i++) {
        g_string_append(out, "    ");
        print_place(out, row, effect->writes[i].place);
        g_string_append_printf(out, " = v%u;\n", effect->writes[i].node);
    }
    if (effect->growth)
        g_string_append_printf(out, "    sp += %d;\n", effect->growth);
    if (may_grow_memory(row))
        g_string_append(out, "    memory_size = guest->memory_size;\n");
    print_control(out, row);
}

// The body is written once, as a macro that takes the operation's NAME.
static void print_members(GString *out, const Row *row) {
    g_autoptr(GString) body = g_string_new(NULL);
    print_body(body, row);
    g_string_replace(body, "\n", " \\\n", 0);
    g_string_append_printf(out, "// %s.\n#define MEMBER(selection, NAME) case selection: { \\\n%s}",
                           row->effect_text, body->str);
    for (unsigned i = 0; i < row->member_count; i++)
        g_string_append_printf(out, "%sMEMBER(%u, %s)", i % 3 ? " " : "\n    ",
                               row->members[i].selection,
                               op_table[row->members[i].effect.nodes[row->selected].op].c_name);
    g_string_append(out, "\n#undef MEMBER\n");
}

// The verifier has ruled out free selectors, so the second dispatch needs no range check.
void handler_print(GString *out, const Row *row) {
    const Field *selector = row->selector;
    if (!selector) {
        print_body(out, row);
        return;
    }
    if (selector->popped)
        g_string_append(out, "    switch (POP()) {\n");
    else
        g_string_append_printf(out, "    switch (BITS(%u, %u)) {\n", selector->offset,
                               selector->bits);
    for (; row; row = row->sharer)
        print_members(out, row);
    g_string_append(out, "    default: __builtin_unreachable();\n    }\n");
}
