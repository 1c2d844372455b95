#include "vms/generate/operands.h"

#include "compiler/isa/forms.h"

// `start` is the bit of the instruction at which the pc stands.
static void print_bits(GString *out, const Field *field, unsigned start) {
    const char *sign = field_is_signed(field) ? "SIGNED_" : "";
    const Piece *pieces = field->pieces;
    unsigned offset = field->offset - start;
    if (field->widens == WIDENS_AS_LEB128)
        g_string_append_printf(out, "%sLEB128(%u)", sign, offset);
    else if (pieces && field->widens)
        g_string_append_printf(out, "%sEXTENDED_BITS(%u, %u)", sign, offset, pieces[0].bits);
    else if (pieces)
        g_string_append_printf(out, "(%sBITS(%u, %u) << %u | BITS(%u, %u))", sign,
                               pieces[1].offset - start, pieces[1].bits, pieces[0].bits, offset,
                               pieces[0].bits);
    else
        g_string_append_printf(out, "%sBITS(%u, %u)", sign, offset, field->span);
}

static void print_number(GString *out, const Isa *isa, const Field *field, unsigned start) {
    bool is_pooled = field_is_pooled(field);
    if (is_pooled)
        g_string_append_printf(out, "POOL(%s, %u, ",
                               field->kind == FIELD_POOL64 ? "Value" : "uint32_t",
                               isa_pool_entries(isa, field->kind));
    if (field->anchor)
        g_string_append_printf(out, "f%u", field->anchor - 1U);
    else if (field->popped)
        g_string_append(out, "POP()");
    else if (field->bits)
        print_bits(out, field, start);
    if (field->bias || (!field->bits && !field->popped))
        g_string_append_printf(out, field->bits || field->anchor ? " + %d" : "%d", field->bias);
    g_string_append(out, is_pooled ? ")" : "");
}

// It is decoded at once, since a later field in LEB128 moves the pc.
static void print_place_or_constant(GString *out, const Isa *isa, const Field *field,
                                    unsigned index, unsigned start, bool is_bare) {
    Field constant = {.kind = field->other_kind,
                      .bits = field->other_bits,
                      .span = field->other_bits,
                      .offset = field->offset};
    g_string_append_printf(out, "    const int is_constant%u = BITS(%u, 1);\n", index,
                           field->offset + field->span - start);
    g_string_append_printf(out, "    const Value either%u = is_constant%u ? ", index, index);
    print_number(out, isa, &constant, start);
    g_string_append_printf(out, is_bare ? " : fp[f%u];\n" : " : 0;\n", index);
}

// A popped distance is verified, so it need not be cut to 32 bits on its way to the pc.
static const char *type_of(const Field *field) {
    return field->kind == FIELD_POOL64                  ? "Value"
           : field_is_immediate(field)                  ? "uint32_t"
           : field_is_distance(field) && !field->popped ? "int32_t"
                                                        : "intptr_t";
}

void operands_print_fields(GString *out, const Isa *isa, const Row *row, const Row *form,
                           bool is_bare) {
    unsigned start = form->prefix_count * isa->unit_bits;
    for (unsigned i = 0; i < row->field_count; i++) {
        const Field *field = &form->fields[i];
        if (field->kind == FIELD_ACCUMULATOR || field->kind == FIELD_OPERATION)
            continue;
        g_string_append_printf(out, "    const %s f%u = %s", type_of(field), i,
                               field->kind == FIELD_BACK ? "-" : "");
        print_number(out, isa, field, start);
        g_string_append_printf(out, field->name ? "; /* %s */\n" : ";\n", field->name);
        if (field->other_bits)
            print_place_or_constant(out, isa, field, i, start, is_bare);
    }
}

void operands_print_constant_case(GString *out, const Isa *isa, const Row *row, unsigned index,
                                  const char *macro) {
    const Field *field = &row->fields[index];
    const char *open = *macro ? "(" : "", *close = *macro ? ")" : "";
    if (field->other_bits)
        g_string_append_printf(out, "is_constant%u ? %s%seither%u%s : ", index, macro, open, index,
                               close);
    else if (row_may_read_zero(isa, row, index) &&
             (field->widens || field_holds(field, isa->registers)))
        g_string_append_printf(out, "f%u == %u ? %s%s0%s : ", index, isa->registers, macro, open,
                               close);
}

void operands_print_place(GString *out, const Row *row, unsigned index) {
    const Field *field = &row->fields[index];
    if (field->kind == FIELD_ACCUMULATOR)
        g_string_append(out, "acc");
    else
        g_string_append_printf(out, field->kind == FIELD_DEPTH ? "sp[-1 - f%u]" : "fp[f%u]", index);
}

void operands_print_value(GString *out, const Isa *isa, const Row *row, unsigned index) {
    const Field *field = &row->fields[index];
    if (field->other_bits || field_is_immediate(field)) {
        g_string_append_printf(out, field->other_bits ? "either%u" : "f%u", index);
    } else {
        operands_print_constant_case(out, isa, row, index, "");
        operands_print_place(out, row, index);
    }
}
