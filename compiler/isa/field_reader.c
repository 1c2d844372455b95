// Reads the list of a row's fields, and of its padding.
#include "compiler/isa/row_reader.h"

#include <stdlib.h>
#include <string.h>

static const char *const kind_names[] = {
    [FIELD_UNSIGNED] = "u",   [FIELD_SIGNED] = "s",    [FIELD_REGISTER] = "reg",
    [FIELD_SLOT] = "slot",    [FIELD_DEPTH] = "depth", [FIELD_ACCUMULATOR] = NULL,
    [FIELD_RELATIVE] = "rel", [FIELD_AHEAD] = "ahead", [FIELD_BACK] = "back",
    [FIELD_OPERATION] = "op", [FIELD_POOL32] = "pool", [FIELD_POOL64] = "pair",
    [FIELD_CALLEE] = NULL,
};

const char *field_kind_name(FieldKind kind) {
    return kind_names[kind];
}

Field *row_add_field(Parser *parser, Row *row, uint32_t position, Field field) {
    if (row->field_count == ROW_FIELDS) {
        parser_fail(parser, position, "a row can have at most %d operands", ROW_FIELDS);
        return NULL;
    }
    row->fields[row->field_count] = field;
    return &row->fields[row->field_count++];
}

static void check_kind(Parser *parser, const Isa *isa, Field *field, uint32_t position) {
    if (field->kind == (isa->family == FAMILY_STACK ? FIELD_REGISTER : FIELD_DEPTH))
        parser_fail(parser, position, "a %s machine has no '%s' fields; use 'slot'",
                    isa->family == FAMILY_STACK ? "stack" : "register", kind_names[field->kind]);
    if (field_is_pooled(field) && !isa->pool_scope)
        parser_fail(parser, position,
                    "the machine has no pool: set 'pool function BYTES' or 'pool program BYTES'");
    if (field_is_pooled(field) && isa->pool_entry_bytes >= sizeof(Value))
        field->kind = FIELD_POOL64;
}

// Reads a word such as "slot8" or "uleb". Gives whether it ends in a width.
static bool read_type(Parser *parser, const Isa *isa, Field *field) {
    Token token = parser_next(parser);
    g_autofree char *word = g_strndup(token.text, token.length);
    bool is_leb128 = g_str_has_suffix(word, "leb");
    size_t letters = is_leb128 ? strlen(word) - strlen("leb") : strcspn(word, G_CSET_DIGITS);
    char *end = NULL;
    unsigned long bits = strtoul(word + letters, &end, 10);
    for (unsigned i = 0; i < G_N_ELEMENTS(kind_names) && (*end == '\0' || is_leb128); i++) {
        if (!kind_names[i] || strlen(kind_names[i]) != letters ||
            !g_str_has_prefix(word, kind_names[i]))
            continue;
        field->kind = i;
        field->bits = is_leb128 ? LEB128_BITS : (unsigned)MIN(bits, 32);
        field->widens = is_leb128 ? WIDENS_AS_LEB128 : WIDENS_NEVER;
        if (bits > 32)
            parser_fail(parser, token.position, "a field has at most 32 bits");
        check_kind(parser, isa, field, token.position);
        return word[letters] != '\0';
    }
    return parser_fail(parser, token.position,
                       "unknown field type '%s'; the types are reg, slot8, depth3, u8, s8, rel16, "
                       "ahead8, back8, op8, pool8 and pair8, in any width or with 'leb' for it",
                       word);
}

// Whether the next token, a sign, starts a bias. In `+ 0:8` the number is padding.
static bool has_bias(const Parser *parser) {
    return parser_peek_second(parser).kind == TOKEN_NUMBER &&
           parser_peek(parser, 2).kind != TOKEN_COLON;
}

static void refuse_mixed_forms(Parser *parser, const Field *field, bool has_width) {
    const char *type = kind_names[field->kind];
    TokenKind kind = parser->token.kind;
    bool has_number = has_bias(parser);
    uint32_t position = parser->token.position;
    if (has_width && kind == TOKEN_ASSIGN && field->kind != FIELD_OPERATION)
        parser_fail(parser, position,
                    "a fixed field takes no bits, so it has no width: write '%s:%s=N'", field->name,
                    type);
    else if (has_width && kind == TOKEN_STAR)
        parser_fail(parser, position,
                    "a popped field takes no bits, so it has no width: write '%s:%s*'", field->name,
                    type);
    else if (kind == TOKEN_PLUS && has_number)
        parser_fail(parser, position, "a bias follows a width, once, as in 'n:slot3+2'");
    else if (kind == TOKEN_MINUS && has_number)
        parser_fail(parser, position, "a bias is only added; write 0xffffffff for -1");
}

static void check_width(Parser *parser, const Isa *isa, const Field *field, uint32_t position) {
    if (field->kind == FIELD_REGISTER &&
        ((field->bits > isa_register_bits(isa) && !field->widens) ||
         (uint32_t)field->bias >= isa->registers))
        parser_fail(parser, position,
                    "this field reaches past the machine's %u registers; use 'slot'",
                    isa->registers);
    if (field_is_distance(field) && (field->bias || (!field->popped && field->bits == 0)))
        parser_fail(parser, position, "a distance takes a width, and no bias");
    if (field->kind == FIELD_OPERATION && (field->bias || (!field->popped && field->bits == 0)))
        parser_fail(parser, position, "an operation's field takes a width, and no bias");
    if (field_is_pooled(field) && (field->bias || field->bits == 0))
        parser_fail(parser, position, "an index into the pool takes a width, and no bias");
    if (!field_is_immediate(field) && (field->bias < 0 || field->bias > UINT16_MAX))
        parser_fail(parser, position, "a frame has no place %u", (uint32_t)field->bias);
}

// What may follow a type: `*` (popped), `=N` (implicit) or `+N` (biased).
static void read_width(Parser *parser, const Isa *isa, Field *field, bool has_width,
                       uint32_t position) {
    if (!has_width && parser_accept(parser, TOKEN_STAR)) {
        field->popped = true;
        if (isa->family != FAMILY_STACK || field_is_signed(field))
            parser_fail(
                parser, position,
                "only a stack machine pops a field: u*, op*, slot*, depth*, ahead* or back*");
    } else if (!has_width && parser_accept(parser, TOKEN_ASSIGN)) {
        if (parser->token.kind == TOKEN_MINUS)
            parser_fail(parser, parser->token.position,
                        "a fixed value has no sign; write 0xffffffff for -1");
        field->bias = (int32_t)parser_expect(parser, TOKEN_NUMBER).number;
    } else if (!has_width && field->kind == FIELD_REGISTER) {
        field->bits = isa_register_bits(isa);
    } else if (!has_width) {
        parser_fail(parser, position, "this field needs a width in bits, as in u8 or rel16");
    } else if (parser->token.kind == TOKEN_PLUS && has_bias(parser)) {
        parser_next(parser);
        field->bias = (int32_t)parser_next(parser).number;
    }
    refuse_mixed_forms(parser, field, has_width);
    check_width(parser, isa, field, position);
}

// `~` lets a prefix widen a field, and `|TYPE` lets it hold a constant.
static void read_variation(Parser *parser, const Isa *isa, Field *field) {
    uint32_t position = parser->token.position;
    bool can_vary = field->bits && !field->widens;
    if (parser_accept(parser, TOKEN_TILDE)) {
        field->widens = WIDENS_BY_PREFIX;
        if (!can_vary)
            parser_fail(parser, position, "a prefix widens only a field that has a number of bits");
    } else if (parser_accept(parser, TOKEN_BAR)) {
        Field other = {0};
        read_type(parser, isa, &other);
        field->other_kind = other.kind;
        field->other_bits = other.bits;
        if (!can_vary || (field->kind != FIELD_REGISTER && field->kind != FIELD_SLOT) ||
            !field_is_immediate(&other) || other.kind == FIELD_OPERATION || !other.bits ||
            other.widens)
            parser_fail(parser, position,
                        "'|' joins a reg or a slot to a u, an s or a pool, each of fixed width, as "
                        "in 'b:reg|pool8'");
    }
    if (field->kind == FIELD_OPERATION && field->widens)
        parser_fail(parser, position, "an operation's field cannot widen");
}

static void add_part(Parser *parser, Parts *parts, Part part, uint32_t position) {
    if (parts->count == ROW_PARTS)
        parser_fail(parser, position, "a row can list at most %d fields", ROW_PARTS);
    else
        parts->items[parts->count++] = part;
}

static void read_padding(Parser *parser, Parts *parts, bool follows) {
    Token zero = parser_next(parser);
    parser_next(parser);
    Token bits = parser_expect(parser, TOKEN_NUMBER);
    if (zero.number != 0 || bits.number == 0 || bits.number > (Value)8 * ROW_BYTES)
        parser_fail(parser, zero.position, "padding is '0:BITS', of up to %d bits", 8 * ROW_BYTES);
    Widening widens = parser_accept(parser, TOKEN_TILDE) ? WIDENS_BY_PREFIX : WIDENS_NEVER;
    add_part(parser, parts, (Part){PART_PADDING, follows, false, widens, bits.number},
             zero.position);
}

static bool is_plain_number(const Field *field) {
    return field->bits && !field->bias && !field->widens &&
           field_kind_in(field, 1 << FIELD_UNSIGNED | 1 << FIELD_SIGNED | 1 << FIELD_RELATIVE |
                                    1 << FIELD_AHEAD | 1 << FIELD_BACK);
}

// A name that comes again after the '+' goes on with the low bits of its field.
static bool continue_field(Row *row, Parts *parts, const Field *field, Part *low) {
    for (Part *part = parts->items; part < parts->items + parts->count; part++) {
        Field *high = part->field == PART_PADDING ? NULL : &row->fields[part->field];
        if (!high || !g_str_equal(high->name, field->name))
            continue;
        if (part->follows || part->is_high || !low->follows || high->kind != field->kind ||
            !is_plain_number(high) || !is_plain_number(field) || high->bits + field->bits > 32)
            return false;
        part->is_high = true;
        low->field = part->field;
        high->bits += field->bits;
    }
    return true;
}

static void read_selector(Parser *parser, Row *row, Field *field, uint32_t position) {
    if (row->selector || row->replaces)
        parser_fail(parser, position,
                    row->replaces ? "a fused row cannot be an escape"
                                  : "only one field of a row can name an operation");
    row->selector = field;
    if (!parser_accept(parser, TOKEN_ASSIGN))
        return;
    Token number = parser_expect(parser, TOKEN_NUMBER);
    row->selection = number.number;
    row->has_sub_opcode = true;
    if (!field_holds(field, number.number))
        parser_fail(parser, number.position, "this sub-opcode does not fit %u bits", field->bits);
}

static void read_field(Parser *parser, const Isa *isa, Row *row, Parts *parts, bool follows) {
    Token name = parser_expect(parser, TOKEN_NAME);
    parser_expect(parser, TOKEN_COLON);
    Field field = {.name = arena_copy_text(isa->arena, name.text, name.length)};
    if (isa->has_accumulator && g_str_equal(field.name, "acc"))
        parser_fail(parser, name.position, "'acc' is the accumulator, which needs no field");
    uint32_t position = parser->token.position;
    read_width(parser, isa, &field, read_type(parser, isa, &field), position);
    read_variation(parser, isa, &field);
    Part part = {row->field_count, follows, false, field.widens,
                 field.other_bits ? 1 + MAX(field.bits, field.other_bits) : field.bits};
    if (!continue_field(row, parts, &field, &part))
        parser_fail(parser, name.position, "this row already has a field '%s'", field.name);
    if (field.widens == WIDENS_AS_LEB128 && (!follows || isa->unit_bits != 8))
        parser_fail(parser, position, "LEB128 needs units of 8 bits, and stands after the '+'");
    if (field.popped && row->popped)
        parser_fail(parser, position, "a row can pop only one field");
    Field *added =
        part.field == row->field_count ? row_add_field(parser, row, name.position, field) : NULL;
    if (parser->error)
        return;
    add_part(parser, parts, part, name.position);
    if (field.popped)
        row->popped = added;
    if (field.kind == FIELD_OPERATION)
        read_selector(parser, row, added, position);
}

void row_read_fields(Parser *parser, const Isa *isa, Row *row, Parts *parts) {
    for (bool follows = false;;) {
        bool has_plus = parser_accept(parser, TOKEN_PLUS);
        bool has_colon = parser_peek_second(parser).kind == TOKEN_COLON;
        follows |= has_plus;
        if (has_colon && parser->token.kind == TOKEN_NUMBER)
            read_padding(parser, parts, follows);
        else if (has_plus || (has_colon && parser->token.kind == TOKEN_NAME))
            read_field(parser, isa, row, parts, follows);
        else
            return;
    }
}
