#include "compiler/isa/encoding.h"

#include <string.h>

// Packs one part's fields from the lowest bit up. Spare bits go to making fields whole bytes,
// which a VM reads with no shift and no mask.
static void pack_fields(Row *row, bool follows, unsigned offset, unsigned spare) {
    for (unsigned i = 0; i < row->field_count; i++) {
        Field *field = &row->fields[follows ? i : row->field_count - 1 - i];
        if (field->follows != follows || field->bits == 0)
            continue;
        unsigned padding = -field->bits % 8;
        if (offset % 8 || padding > spare || field_is_signed(field))
            padding = 0;
        field->offset = offset;
        field->span = field->bits + padding;
        offset += field->span;
        spare -= padding;
    }
}

void row_lay_out(const Isa *isa, Row *row) {
    unsigned bits[2] = {0, 0};
    for (unsigned i = 0; i < row->field_count; i++)
        bits[row->fields[i].follows] += row->fields[i].bits;
    unsigned room = isa->unit_bits - isa->opcode_bits;
    unsigned overflow = bits[0] > room ? bits[0] - room : 0;
    unsigned following = (bits[1] + isa->unit_bits - 1) / isa->unit_bits;
    row->opcode_count = 1U << MIN(overflow, 31);
    row->units = 1 + following;
    pack_fields(row, false, 0, room + overflow - bits[0]);
    pack_fields(row, true, isa->unit_bits, following * isa->unit_bits - bits[1]);
}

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

void row_encode(const Isa *isa, const Row *row, const Value *values, uint8_t *bytes) {
    memset(bytes, 0, row->units * isa_unit_bytes(isa));
    add_bits(bytes, isa->unit_bits - isa->opcode_bits, isa->opcode_bits, row->opcode);
    for (unsigned i = 0; i < row->field_count; i++) {
        const Field *field = &row->fields[i];
        Value value = field->kind == FIELD_BACK ? -values[i] : values[i];
        add_bits(bytes, field->offset, field->bits, value - (uint32_t)field->bias);
    }
}

const Row *isa_decode_row(const Isa *isa, const uint8_t *bytes) {
    const Row *row =
        isa->by_opcode[get_bits(bytes, isa->unit_bits - isa->opcode_bits, isa->opcode_bits)];
    bool selects = row && row->selector && !row->selector->popped;
    return selects ? row_member(row, field_decode(row->selector, bytes)) : row;
}

Value field_decode(const Field *field, const uint8_t *bytes) {
    uint32_t value = get_bits(bytes, field->offset, field->bits);
    if (field_is_signed(field) && field->bits > 0)
        value = (uint32_t)((int32_t)(value << (32 - field->bits)) >> (32 - field->bits));
    value += (uint32_t)field->bias;
    return field->kind == FIELD_BACK ? -value : value;
}

bool row_is_padded(const Row *row, const uint8_t *bytes) {
    for (unsigned i = 0; i < row->field_count; i++) {
        const Field *field = &row->fields[i];
        if (field->span > field->bits &&
            get_bits(bytes, field->offset + field->bits, field->span - field->bits))
            return false;
    }
    return true;
}

// Lists the fields below bit `top`, from the highest down to bit `bottom`.
static void describe_part(GString *text, const Row *row, bool follows, unsigned top,
                          unsigned bottom) {
    for (unsigned i = 0; i < row->field_count; i++) {
        const Field *field = &row->fields[follows ? row->field_count - 1 - i : i];
        if (field->follows != follows || field->bits == 0)
            continue;
        if (top > field->offset + field->bits)
            g_string_append_printf(text, " 0:%u", top - field->offset - field->bits);
        g_string_append_printf(text, " %s:%u", field->name, field->bits);
        top = field->offset;
    }
    if (top > bottom)
        g_string_append_printf(text, " 0:%u", top - bottom);
}

char *row_describe_encoding(const Isa *isa, const Row *row) {
    unsigned opcode_bits = isa->opcode_bits - (unsigned)__builtin_ctz(row->opcode_count);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "opcode:%u", opcode_bits);
    describe_part(text, row, false, isa->unit_bits - opcode_bits, 0);
    if (row->units > 1) {
        g_string_append(text, " |");
        describe_part(text, row, true, row->units * isa->unit_bits, isa->unit_bits);
    }
    return g_string_free(text, false);
}
