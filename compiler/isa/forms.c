#include "compiler/isa/forms.h"

#include "compiler/isa/encoding.h"

enum { MOST_FORMS = 128 };

typedef struct {
    const Isa *isa;
    const Parts *parts;
    const Row *row;
    GArray *forms; // of Row
} Expansion;

// No frame, no program and no constant needs a wider field.
static unsigned enough_bits(const Field *field) {
    enum { FOR_PLACE = 16, FOR_DISTANCE = 24 };
    return field_is_distance(field) ? FOR_DISTANCE : field_is_immediate(field) ? 32 : FOR_PLACE;
}

bool row_may_read_zero(const Isa *isa, const Row *row, unsigned index) {
    const Field *field = &row->fields[index];
    for (unsigned i = 0; i < row->field_count; i++)
        if (row->fields[i].anchor == index + 1)
            return false;
    return isa->has_zero && field->kind == FIELD_REGISTER && field->bits && field->read &&
           !field->other_bits && !field->written && index != row->effect.frame;
}

// What is computed from constants alone is then a constant too, and a constant stands second.
static void make_constant(Row *form, unsigned index, FieldKind kind, unsigned bits) {
    Field *field = &form->fields[index];
    *field = (Field){field->name, kind, bits, .span = field->span, .offset = field->offset};
    Effect *effect = &form->effect;
    for (unsigned i = 0; i < effect->node_count; i++) {
        EffectNode *node = &effect->nodes[i];
        node->fixed |= node->kind == NODE_FIELD && node->value == index;
        if (node->kind != NODE_OPERATION || !op_is(node->op, OP_ARITHMETIC) ||
            op_is(node->op, OP_ORDERED))
            continue;
        uint8_t a = node->operands[0], b = node->operands[op_table[node->op].arity - 1];
        if (effect->nodes[a].fixed && !effect->nodes[b].fixed && op_is(node->op, OP_COMMUTES)) {
            node->operands[0] = b;
            node->operands[1] = a;
        }
        bool is_test = effect->control == CONTROL_BRANCH && i == effect->value;
        node->fixed = effect->nodes[a].fixed && effect->nodes[b].fixed && !is_test;
    }
}

// The bits above the field's own are zero, up to the one that tells which kind it is.
static void fix_kind(const Isa *isa, Row *form, const Field *field, bool is_constant) {
    unsigned spare = field->span - field->bits;
    row_fix_bits(isa, form, &(Field){.offset = field->offset + field->bits, .bits = spare + 1},
                 (Value)is_constant << spare);
}

// Chooses for the fields from `index` on. A form with more constants comes later.
static void choose_constants(const Expansion *expansion, const Row *form, unsigned index) {
    if (expansion->forms->len > MOST_FORMS)
        return;
    if (index == form->field_count) {
        g_array_append_vals(expansion->forms, form, 1);
        return;
    }
    const Isa *isa = expansion->isa;
    const Field *field = &form->fields[index];
    Row place = *form, constant = *form;
    if (field->other_bits)
        fix_kind(isa, &place, field, false);
    choose_constants(expansion, &place, index + 1);
    if (field->other_bits) {
        make_constant(&constant, index, field->other_kind, field->other_bits);
        fix_kind(isa, &constant, &constant.fields[index], true);
    } else if (row_may_read_zero(isa, form, index) && field_holds(field, isa->registers)) {
        row_fix_bits(isa, &constant, field, isa->registers - (uint32_t)field->bias);
        make_constant(&constant, index, FIELD_UNSIGNED, 0);
    } else {
        return;
    }
    choose_constants(expansion, &constant, index + 1);
}

// Chooses for the parts from `index` on.
static void choose_lengths(const Expansion *expansion, Stretch stretch, unsigned index) {
    const Parts *parts = expansion->parts;
    while (index < parts->count && parts->items[index].widens != WIDENS_AS_LEB128)
        index++;
    if (index == parts->count) {
        Row form = *expansion->row;
        if (row_lay_out(expansion->isa, parts, &stretch, &form))
            choose_constants(expansion, &form, 0);
        return;
    }
    unsigned enough = enough_bits(&expansion->row->fields[parts->items[index].field]);
    for (; stretch.more_bytes[index] * LEB128_BITS < enough && expansion->forms->len <= MOST_FORMS;
         stretch.more_bytes[index]++)
        choose_lengths(expansion, stretch, index + 1);
}

// How many of this prefix can be of use before the row.
static unsigned most_prefixes(const Expansion *expansion, const Row *prefix) {
    const Parts *parts = expansion->parts;
    const Part *extended = parts_extended(parts);
    if (prefix->high_bits && extended) {
        unsigned enough = enough_bits(&expansion->row->fields[extended->field]);
        return (enough - MIN(enough, extended->bits) + prefix->high_bits - 1) / prefix->high_bits;
    }
    for (const Part *part = parts->items; part < parts->items + parts->count; part++)
        if (prefix->multiplier && part_is_scaled(part) && part->field != PART_PADDING)
            return 1;
    return 0;
}

// Only then can the decoder find the selector before it knows the form.
static bool has_one_selector(const Isa *isa, const Row *row, const Row *form) {
    return !row->selector || (!row->selector->popped &&
                              form->fields[row->selector - row->fields].offset ==
                                  row->selector->offset + form->prefix_count * isa->unit_bits);
}

static unsigned pool_units(const Isa *isa, const Row *row) {
    unsigned bytes = 0;
    for (const Field *field = row->fields; field < row->fields + row->field_count; field++)
        if (field_is_pooled(field) && field_is_immediate(field))
            bytes += isa_pool_entries(isa, field->kind) * isa->pool_entry_bytes;
    return MIN((bytes + isa_unit_bytes(isa) - 1) / isa_unit_bytes(isa), UINT8_MAX);
}

static void adopt_forms(Parser *parser, const Isa *isa, Row *row, const GArray *forms) {
    row->members = ARENA_NEW(isa->arena, Row, forms->len);
    row->member_count = row->form_count = forms->len;
    for (unsigned i = 0; i < forms->len; i++) {
        Row *form = &row->members[i];
        *form = g_array_index(forms, Row, i);
        row_point_as(form, row);
        form->pool_units = pool_units(isa, form);
        if (!has_one_selector(isa, row, form))
            parser_fail(parser, row->position,
                        "the field '%s' of %s must have bits, and stand before any that widens",
                        row->selector->name, row->name);
    }
}

void forms_expand(Parser *parser, const Isa *isa, const Parts *parts, Row *row) {
    row->form_count = 1;
    row->pool_units = pool_units(isa, row);
    bool varies = isa->has_zero;
    for (unsigned i = 0; i < row->field_count; i++)
        varies |= row->fields[i].widens || row->fields[i].other_bits;
    if (!varies)
        return;
    g_autoptr(GArray) forms = g_array_new(false, false, sizeof(Row));
    Expansion expansion = {isa, parts, row, forms};
    choose_lengths(&expansion, (Stretch){0}, 0);
    unsigned plain = forms->len;
    for (unsigned i = 0; i < isa->row_count; i++)
        for (unsigned count = 1; count <= most_prefixes(&expansion, isa->rows[i]); count++)
            choose_lengths(&expansion, (Stretch){isa->rows[i], count, {0}}, 0);
    if (forms->len > MOST_FORMS)
        parser_fail(parser, row->position,
                    "%s has more than %d forms: let fewer of its fields vary", row->name,
                    MOST_FORMS);
    else if (parts_extended(parts) && forms->len == plain)
        parser_fail(parser, row->position,
                    "no prefix widens %s: its row must come first, and `prefix *N` widens only "
                    "fields after the '+', to at most 32 bits",
                    row->name);
    else if (forms->len > 1)
        adopt_forms(parser, isa, row, forms);
}
