#include "vms/generate/handlers.h"

#include "vms/generate/operands.h"
#include "vms/generate/operation.h"
#include "vms/generate/slots.h"

// The effect's nodes are v0, v1, ...
typedef char Name[16];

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

static void print_node(GString *out, const Isa *isa, const Row *row, unsigned index) {
    const EffectNode *node = &row->effect.nodes[index];
    g_string_append(out, "    ");
    if (node->kind != NODE_OPERATION || !op_is(node->op, OP_NO_RESULT))
        g_string_append_printf(out, "const Value v%u = ", index);
    if (node->kind == NODE_CONSTANT) {
        g_string_append_printf(out, "%" G_GUINT64_FORMAT "U", node->value);
    } else if (node->kind == NODE_FIELD) {
        operands_print_value(out, isa, row, node->value);
    } else {
        Name names[OP_OPERANDS];
        name_operands(row, node, names);
        if (index == row->selected)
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

static const char *control_macro(const Row *row) {
    static const char *const macros[] = {
        [CONTROL_NEXT] = "NEXT",     [CONTROL_JUMP] = "JUMP", [CONTROL_BRANCH] = "BRANCH",
        [CONTROL_SWITCH] = "SWITCH", [CONTROL_MARK] = "MARK", [CONTROL_SWAP] = "SWAP"};
    const Effect *effect = &row->effect;
    bool has_frame = effect->frame != EFFECT_NO_FIELD;
    if (effect->control != CONTROL_CALL)
        return macros[effect->control];
    if (effect_calls_table(effect))
        return has_frame ? "TABLE_CALL" : "STACK_TABLE_CALL";
    if (field_is_pooled(&row->fields[effect->target]))
        return has_frame ? "POOL_CALL" : "STACK_POOL_CALL";
    return has_frame ? "CALL" : "STACK_CALL";
}

// The macro for the row's control takes its length, and then those of the value, the distance and
// the frame's slot that it has.
static void print_control(GString *out, const Row *row, unsigned units, bool is_bare) {
    const Effect *effect = &row->effect;
    if (effect->control == CONTROL_RETURN) {
        if (effect->value == EFFECT_NONE)
            g_string_append(out, "    LEAVE()\n");
        else if (!is_bare)
            g_string_append(out, "    RETURN(t0)\n");
        else
            g_string_append_printf(out, "    RETURN(v%u)\n", effect->value);
        return;
    }
    g_string_append_printf(out, "    %s(%u", control_macro(row), units);
    if (effect->value != EFFECT_NONE)
        g_string_append_printf(out, ", v%u", effect->value);
    if (effect->target != EFFECT_NO_FIELD)
        g_string_append_printf(out, ", f%u", effect->target);
    if (effect->frame != EFFECT_NO_FIELD)
        g_string_append_printf(out, ", f%u", effect->frame);
    g_string_append(out, ")\n");
}

static void print_bare_writes(GString *out, const Isa *isa, const Row *row) {
    const Effect *effect = &row->effect;
    for (unsigned i = 0; i < effect->write_count; i++) {
        g_string_append(out, "    ");
        operands_print_value(out, isa, row, effect->writes[i].place);
        g_string_append_printf(out, " = v%u;\n", effect->writes[i].node);
    }
    if (effect->growth)
        g_string_append_printf(out, "    sp += %d;\n", effect->growth);
}

// Where slots are bare, they are read and written as they stand. Otherwise slots.c has the say.
static void print_body(GString *out, const Variants *variants, const Row *row, const Row *form,
                       unsigned variant) {
    const Effect *effect = &row->effect;
    const Slots slots = {variants, row, variant};
    bool is_bare = slots_are_bare(variants->slots);
    if (!is_bare)
        slots_print_constants(out, &slots);
    operands_print_fields(out, variants->isa, row, form, is_bare);
    if (!is_bare)
        slots_print_reads(out, &slots);
    for (unsigned i = 0; i < effect->node_count; i++)
        if ((is_bare || !node_is_held(&effect->nodes[i])) &&
            (row->uses[i] || i == row->selected ||
             (effect->nodes[i].kind == NODE_OPERATION && op_is(effect->nodes[i].op, OP_ORDERED))))
            print_node(out, variants->isa, row, i);
    if (is_bare)
        print_bare_writes(out, variants->isa, row);
    else
        slots_print_writes(out, &slots);
    if (may_grow_memory(row))
        g_string_append(out, "    memory_size = guest->memory_size;\n");
    print_control(out, row, form->units - form->prefix_count, is_bare);
}

// The body is written once, as a macro that takes the operation's NAME.
static void print_members(GString *out, const Variants *variants, const Row *row, const Row *form) {
    g_autoptr(GString) body = g_string_new(NULL);
    print_body(body, variants, row, form, 0);
    if (row->has_sub_opcode) {
        g_string_append_printf(out, "    case %uU: { // %s: %s.\n%s    }\n", row->selection,
                               row->name, row->effect_text, body->str);
        return;
    }
    g_string_replace(body, "\n", " \\\n", 0);
    g_string_append_printf(out, "// %s.\n#define MEMBER(selection, NAME) case selection: { \\\n%s}",
                           row->effect_text, body->str);
    for (unsigned i = 0; i < row_selection_count(row); i++) {
        const Row *member = row_member(row, row->selection + i);
        g_string_append_printf(out, "%sMEMBER(%u, %s)", i % 3 ? " " : "\n    ", member->selection,
                               row_selected_op(member)->c_name);
    }
    g_string_append(out, "\n#undef MEMBER\n");
}

// The row's shortest form after the prefix, or NULL if it takes none. With no prefix it is the row.
static const Row *form_after(const Row *row, const Row *prefix) {
    if (!prefix)
        return row;
    ROW_EACH_CHOICE (form, row)
        if (form->prefix && form->prefix->index == prefix->index)
            return form;
    return NULL;
}

// The verifier has ruled out free selectors, so the second dispatch needs no range check.
static void print_opcode(GString *out, const Variants *variants, const Row *row, const Row *prefix,
                         unsigned variant) {
    const Field *selector = row->selector;
    if (!selector) {
        print_body(out, variants, row, form_after(row, prefix), variant);
        return;
    }
    if (selector->popped)
        g_string_append(out, "    switch (POP()) {\n");
    else
        g_string_append_printf(out, "    switch (BITS(%u, %u)) {\n", selector->offset,
                               selector->bits);
    for (; row; row = row->sharer)
        if (form_after(row, prefix))
            print_members(out, variants, row, form_after(row, prefix));
    g_string_append(out, "    default: __builtin_unreachable();\n    }\n");
}

static bool takes_prefix(const Row *owner, const Row *prefix) {
    for (const Row *row = owner; row; row = row->sharer)
        if (form_after(row, prefix))
            return true;
    return false;
}

// A prefix dispatches on the next opcode to handlers of its own, so the others pay nothing for it.
static void print_prefix(GString *out, const Variants *variants, const Row *prefix) {
    if (prefix->high_bits)
        g_string_append_printf(out, "    TAKE_HIGH_BITS(%u, %u)\n", prefix->opcode,
                               prefix->high_bits);
    else
        g_string_append(out, "    pc += VM_UNIT;\n");
    g_string_append(out, "    switch (HANDLER_NUMBER()) {\n");
    VARIANTS_EACH_HANDLER (handler, variants) {
        if (!takes_prefix(handler->row, prefix))
            continue;
        g_string_append_printf(out, "    case %u ... %u: { // %s\n", handler->first, handler->last,
                               handler->row->name);
        print_opcode(out, variants, handler->row, prefix, handler->variant);
        g_string_append(out, "    }\n");
    }
    g_string_append(out, "    default: __builtin_unreachable();\n    }\n");
}

void handler_print(GString *out, const Variants *variants, const Row *row, unsigned variant) {
    if (row_is_prefix(row))
        print_prefix(out, variants, row);
    else
        print_opcode(out, variants, row, NULL, variant);
}
