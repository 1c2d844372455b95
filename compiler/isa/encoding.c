#include "compiler/isa/encoding.h"

#include <string.h>

// Rows with the most opcodes go first, which aligns each row to its own count.
void isa_number_opcodes(Isa *isa) {
    isa->by_opcode = ARENA_NEW(isa->arena, const Row *, 1U << isa->opcode_bits);
    isa->opcodes_used = 0;
    for (unsigned count = 1U << isa->opcode_bits; count > 0; count /= 2)
        for (unsigned i = 0; i < isa->row_count; i++) {
            Row *row = isa->rows[i];
            if (row->opcode_count != count)
                continue;
            row->opcode = row->owner ? row->owner->opcode : isa->opcodes_used;
            for (unsigned k = 0; k < row->member_count; k++)
                row->members[k].opcode = row->opcode;
            for (unsigned k = 0; k < row_own_opcodes(row); k++)
                isa->by_opcode[isa->opcodes_used++] = row;
        }
}

static uint64_t load_word(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return GUINT64_FROM_LE(word);
}

static uint32_t get_bits(const uint8_t *bytes, unsigned offset, unsigned count) {
    return (uint32_t)(load_word(bytes + offset / 8) >> offset % 8 & (((uint64_t)1 << count) - 1));
}

static void add_bits(uint8_t *bytes, unsigned offset, unsigned count, Value value) {
    uint64_t bits = (value & (((uint64_t)1 << count) - 1)) << offset % 8;
    for (bytes += offset / 8; bits; bits >>= 8)
        *bytes++ |= (uint8_t)bits;
}

void field_put(const Field *field, Value raw, uint8_t *bytes) {
    if (!field->pieces)
        add_bits(bytes, field->offset, field->bits, raw);
    for (const Piece *piece = field->pieces; piece && piece->bits; raw >>= piece++->bits)
        add_bits(bytes, piece->offset, piece->bits, raw);
}

static unsigned opcode_offset(const Isa *isa, unsigned unit) {
    return (unit + 1) * isa->unit_bits - isa->opcode_bits;
}

void row_encode(const Isa *isa, const Row *row, const Value *values, uint8_t *bytes) {
    size_t size = (size_t)row->units * isa_unit_bytes(isa);
    if (row->pattern)
        memcpy(bytes, row->pattern, size);
    else
        memset(bytes, 0, size);
    for (unsigned i = 0; i <= row->prefix_count; i++)
        add_bits(bytes, opcode_offset(isa, i), isa->opcode_bits,
                 i < row->prefix_count ? row->prefix->opcode : row->opcode);
    for (unsigned i = 0; i < row->field_count; i++) {
        const Field *field = &row->fields[i];
        uint32_t raw =
            (uint32_t)(field->kind == FIELD_BACK ? -values[i] : values[i]) - (uint32_t)field->bias;
        field_put(field, field_is_signed(field) ? (Value)(int64_t)(int32_t)raw : raw, bytes);
    }
}

static const Row *row_at(const Isa *isa, const uint8_t *bytes, unsigned unit) {
    return isa->by_opcode[get_bits(bytes, opcode_offset(isa, unit), isa->opcode_bits)];
}

static bool has_fixed_bits(const Isa *isa, const Row *row, const uint8_t *bytes) {
    for (size_t i = 0; row->mask && i < (size_t)row->units * isa_unit_bytes(isa); i++)
        if ((bytes[i] & row->mask[i]) != row->pattern[i])
            return false;
    return true;
}

const Row *isa_decode_row(const Isa *isa, const uint8_t *bytes) {
    const Row *first = row_at(isa, bytes, 0), *row = first;
    unsigned prefixes = 0;
    while (row && row == first && row_is_prefix(row) && prefixes * isa_unit_bytes(isa) < ROW_BYTES)
        row = row_at(isa, bytes, ++prefixes);
    if (!row || row_is_prefix(row))
        return NULL;
    const Row *forms = row->members ?: row;
    if (row->selector)
        forms = row->selector->popped
                    ? row
                    : row_member(row, field_decode(row->selector,
                                                   bytes + (size_t)prefixes * isa_unit_bytes(isa)));
    // The zero register's number also fits the forms in which it would be a place, which come
    // first.
    for (unsigned i = forms ? (forms->escape ?: row)->form_count : 0; i-- > 0;)
        if (forms[i].prefix_count == prefixes &&
            (!prefixes || forms[i].prefix->index == first->index) &&
            has_fixed_bits(isa, &forms[i], bytes))
            return &forms[i];
    return NULL;
}

Value field_decode(const Field *field, const uint8_t *bytes) {
    uint32_t value = field->pieces ? 0 : get_bits(bytes, field->offset, field->bits);
    unsigned shift = 0;
    for (const Piece *piece = field->pieces; piece && piece->bits; shift += piece++->bits)
        value |= get_bits(bytes, piece->offset, piece->bits) << shift;
    if (field_is_signed(field) && field->bits > 0)
        value = (uint32_t)((int32_t)(value << (32 - field->bits)) >> (32 - field->bits));
    value += (uint32_t)field->bias;
    return field->kind == FIELD_BACK ? -value : value;
}

// The field that has bits at `top` and below, and how many.
static const Field *field_below(const Row *row, unsigned top, unsigned *bits) {
    for (const Field *field = row->fields; field < row->fields + row->field_count; field++) {
        Piece whole[2] = {{field->offset, field->widens == WIDENS_AS_LEB128 ? 8
                                          : field->other_bits               ? field->span + 1U
                                                                            : field->bits}};
        for (const Piece *piece = field->pieces ?: whole; piece->bits; piece++)
            if (piece->offset + piece->bits == top) {
                *bits = piece->bits;
                return field;
            }
    }
    return NULL;
}

// Lists the fields below bit `top`, from the highest down to bit `bottom`.
static void describe_bits(GString *text, const Row *row, unsigned top, unsigned bottom) {
    for (unsigned zeros = 0;;) {
        unsigned bits = 1;
        const Field *field = top > bottom ? field_below(row, top, &bits) : NULL;
        if (zeros && (field || top == bottom))
            g_string_append_printf(text, " 0:%u", zeros);
        if (top == bottom)
            return;
        if (field)
            g_string_append_printf(text, " %s:%u%s", field->name, bits, field->widens ? "~" : "");
        zeros = field ? 0 : zeros + 1;
        top -= bits;
    }
}

char *row_describe_encoding(const Isa *isa, const Row *row) {
    unsigned opcode_bits = isa->opcode_bits - (unsigned)__builtin_ctz(row->opcode_count);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "opcode:%u", opcode_bits);
    describe_bits(text, row, isa->unit_bits - opcode_bits, row->high_bits);
    if (row->high_bits)
        g_string_append_printf(text, " high:%u", row->high_bits);
    if (row->units > 1) {
        g_string_append(text, " |");
        describe_bits(text, row, row->units * isa->unit_bits, isa->unit_bits);
    }
    return g_string_free(text, false);
}
