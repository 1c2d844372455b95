#include "compiler/isa/layout.h"

#include "compiler/isa/encoding.h"

#include <string.h>

// Where a part has come to lie.
typedef struct {
    unsigned bits, offset, span;
} Spot;

const Part *parts_extended(const Parts *parts) {
    for (unsigned i = parts->count; i-- > 0;)
        if (parts->items[i].widens == WIDENS_BY_PREFIX && parts->items[i].field != PART_PADDING)
            return &parts->items[i];
    return NULL;
}

void row_fix_bits(const Isa *isa, Row *row, const Field *where, Value value) {
    size_t size = (size_t)row->units * isa_unit_bytes(isa);
    uint8_t *mask = ARENA_NEW(isa->arena, uint8_t, 2 * size), *pattern = mask + size;
    if (row->mask) // other forms may share them
        memcpy(mask, row->mask, 2 * size);
    field_put(where, ~(Value)0, mask);
    field_put(where, value, pattern);
    row->mask = mask;
    row->pattern = pattern;
}

static void fix_run(const Isa *isa, Row *row, unsigned offset, unsigned bits, Value value) {
    for (unsigned done = 0; done < bits; done += 32)
        row_fix_bits(isa, row, &(Field){.offset = offset + done, .bits = MIN(bits - done, 32)},
                     value);
}

static unsigned width_of(const Row *row, const Part *part, const Stretch *stretch, unsigned index) {
    if (part->widens == WIDENS_AS_LEB128)
        return 8 * (1U + stretch->more_bytes[index]);
    if (!stretch->prefix || !stretch->prefix->multiplier || !part_is_scaled(part))
        return part->bits;
    unsigned span = part->field == PART_PADDING ? part->bits : row->fields[part->field].span;
    return part->bits + span * (stretch->prefix->multiplier - 1U);
}

static bool takes_padding(const Row *row, const Part *part) {
    if (part->field == PART_PADDING)
        return false;
    const Field *field = &row->fields[part->field];
    return !field_is_signed(field) && !field->other_bits && part->bits == field->bits;
}

// Packs the first unit or the following ones from the lowest bit up. Spare bits go to making fields
// whole bytes, which a VM reads with no shift and no mask.
static void pack(const Row *row, const Parts *parts, Spot *spots, bool follows, unsigned offset,
                 unsigned spare) {
    for (unsigned i = 0; i < parts->count; i++) {
        unsigned index = follows ? i : parts->count - 1 - i;
        Spot *spot = &spots[index];
        if (parts->items[index].follows != follows || spot->bits == 0)
            continue;
        unsigned padding = -spot->bits % 8;
        if (offset % 8 || padding > spare || !takes_padding(row, &parts->items[index]))
            padding = 0;
        spot->offset = offset;
        spot->span = spot->bits + padding;
        offset += spot->span;
        spare -= padding;
    }
}

// Gives a field that is so far in one piece some higher ones, each `stride` bits from the last.
static void add_pieces(const Isa *isa, Field *field, Piece first, unsigned count, int stride) {
    Piece *pieces = ARENA_NEW(isa->arena, Piece, count + 2);
    pieces[0] = (Piece){field->offset, field->bits};
    for (unsigned i = 0; i < count; i++)
        pieces[i + 1] = (Piece){first.offset + (int)i * stride, first.bits};
    field->pieces = pieces;
    field->bits = MIN(field->bits + count * first.bits, 32);
}

// The top bit of each byte says whether another follows.
static void place_leb128(const Isa *isa, Row *row, Field *field, Spot spot) {
    unsigned bytes = spot.bits / 8;
    field->bits = LEB128_BITS;
    if (bytes > 1)
        add_pieces(isa, field, (Piece){spot.offset + 8, LEB128_BITS}, bytes - 1, 8);
    for (unsigned i = 0; i < bytes; i++)
        fix_run(isa, row, spot.offset + 8 * i + LEB128_BITS, 1, i + 1 < bytes);
}

static void place_part(const Isa *isa, Row *row, const Part *part, Spot spot) {
    if (part->field == PART_PADDING) {
        fix_run(isa, row, spot.offset, spot.bits, 0);
        return;
    }
    Field *field = &row->fields[part->field];
    if (part->is_high) {
        add_pieces(isa, field, (Piece){spot.offset, spot.bits}, 1, 0);
        return;
    }
    field->offset = spot.offset;
    field->span = spot.span - (field->other_bits > 0);
    field->pieces = NULL;
    if (part->widens == WIDENS_AS_LEB128) {
        place_leb128(isa, row, field, spot);
    } else if (!field->other_bits) { // the bits of one that has depend on the form
        field->bits = spot.bits;
        fix_run(isa, row, spot.offset + spot.bits, spot.span - spot.bits, 0);
    }
}

// The prefix that comes last has the lowest of the high bits.
static void place_prefixes(const Isa *isa, const Parts *parts, Row *row) {
    if (row->prefix && row->prefix->high_bits)
        add_pieces(isa, &row->fields[parts_extended(parts)->field],
                   (Piece){(row->prefix_count - 1) * isa->unit_bits, row->prefix->high_bits},
                   row->prefix_count, -(int)isa->unit_bits);
}

bool row_lay_out(const Isa *isa, const Parts *parts, const Stretch *stretch, Row *row) {
    Spot spots[ROW_PARTS] = {0};
    unsigned bits[2] = {0, 0};
    for (unsigned i = 0; i < parts->count; i++) {
        const Part *part = &parts->items[i];
        bits[part->follows] += spots[i].bits = width_of(row, part, stretch, i);
        if (part->widens == WIDENS_BY_PREFIX && part->field != PART_PADDING && spots[i].bits > 32)
            return false;
    }
    unsigned room = isa->unit_bits - isa->opcode_bits;
    unsigned overflow = bits[0] > room ? bits[0] - room : 0;
    unsigned following = (bits[1] + isa->unit_bits - 1) / isa->unit_bits;
    unsigned start = stretch->prefix_count * isa->unit_bits;
    row->opcode_count = 1U << MIN(overflow, 31);
    row->units = stretch->prefix_count + 1 + following;
    row->prefix = stretch->prefix;
    row->prefix_count = stretch->prefix_count;
    row->mask = row->pattern = NULL;
    if (row->units * isa_unit_bytes(isa) > ROW_BYTES)
        return false;
    pack(row, parts, spots, false, start, room + overflow - bits[0]);
    pack(row, parts, spots, true, start + isa->unit_bits, following * isa->unit_bits - bits[1]);
    for (unsigned i = parts->count; i-- > 0;)
        place_part(isa, row, &parts->items[i], spots[i]);
    place_prefixes(isa, parts, row);
    return true;
}
