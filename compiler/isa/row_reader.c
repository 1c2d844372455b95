#include "compiler/isa/row_reader.h"

#include "compiler/isa/encoding.h"
#include "compiler/isa/escape.h"
#include "compiler/isa/hints.h"
#include "compiler/isa/join.h"

#include <stdlib.h>
#include <string.h>

static const char *const kind_names[] = {
    [FIELD_UNSIGNED] = "u",   [FIELD_SIGNED] = "s",    [FIELD_REGISTER] = "reg",
    [FIELD_SLOT] = "slot",    [FIELD_DEPTH] = "depth", [FIELD_ACCUMULATOR] = NULL,
    [FIELD_RELATIVE] = "rel", [FIELD_AHEAD] = "ahead", [FIELD_BACK] = "back",
    [FIELD_OPERATION] = "op",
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

// Reads a word such as "slot8". Gives whether it ends in a width.
static bool read_type(Parser *parser, const Isa *isa, Field *field) {
    Token token = parser_next(parser);
    g_autofree char *word = g_strndup(token.text, token.length);
    size_t letters = strcspn(word, "0123456789");
    char *end = NULL;
    unsigned long bits = strtoul(word + letters, &end, 10);
    for (unsigned i = 0; i < G_N_ELEMENTS(kind_names) && *end == '\0'; i++) {
        if (!kind_names[i] || strlen(kind_names[i]) != letters ||
            !g_str_has_prefix(word, kind_names[i]))
            continue;
        field->kind = i;
        field->bits = (unsigned)MIN(bits, 32);
        if (bits > 32)
            parser_fail(parser, token.position, "a field has at most 32 bits");
        if (field->kind == (isa->family == FAMILY_STACK ? FIELD_REGISTER : FIELD_DEPTH))
            parser_fail(parser, token.position, "a %s machine has no '%s' fields; use 'slot'",
                        isa->family == FAMILY_STACK ? "stack" : "register", kind_names[i]);
        return word[letters] != '\0';
    }
    return parser_fail(parser, token.position,
                       "unknown field type '%s'; the types are reg, slot8, depth3, u8, s8, rel16, "
                       "ahead8, back8 and op8, in any width",
                       word);
}

static void refuse_mixed_forms(Parser *parser, const Field *field, bool has_width) {
    const char *type = kind_names[field->kind];
    TokenKind kind = parser->token.kind;
    bool has_number = parser_peek_second(parser).kind == TOKEN_NUMBER;
    uint32_t position = parser->token.position;
    if (has_width && kind == TOKEN_ASSIGN)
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

// What may follow a type: `*` (popped), `=N` (implicit) or `+N` (biased).
static void read_width(Parser *parser, const Isa *isa, Field *field, bool has_width,
                       uint32_t position) {
    unsigned register_bits = g_bit_storage(isa->registers - 1);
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
        field->bits = register_bits;
    } else if (!has_width) {
        parser_fail(parser, position, "this field needs a width in bits, as in u8 or rel16");
    } else if (parser->token.kind == TOKEN_PLUS &&
               parser_peek_second(parser).kind == TOKEN_NUMBER) {
        parser_next(parser);
        field->bias = (int32_t)parser_next(parser).number;
    }
    refuse_mixed_forms(parser, field, has_width);
    if (field->kind == FIELD_REGISTER &&
        (field->bits > register_bits || (uint32_t)field->bias >= isa->registers))
        parser_fail(parser, position,
                    "this field reaches past the machine's %u registers; use 'slot'",
                    isa->registers);
    if (field_is_distance(field) && (field->bias || (!field->popped && field->bits == 0)))
        parser_fail(parser, position, "a distance takes a width, and no bias");
    if (field->kind == FIELD_OPERATION && (field->bias || (!field->popped && field->bits == 0)))
        parser_fail(parser, position, "an operation's field takes a width, and no bias");
    if (!field_is_immediate(field) && (field->bias < 0 || field->bias > UINT16_MAX))
        parser_fail(parser, position, "a frame has no place %u", (uint32_t)field->bias);
}

static void read_field(Parser *parser, const Isa *isa, Row *row, bool follows) {
    Token name = parser_expect(parser, TOKEN_NAME);
    parser_expect(parser, TOKEN_COLON);
    Field field = {.name = arena_copy_text(isa->arena, name.text, name.length), .follows = follows};
    for (unsigned i = 0; i < row->field_count; i++)
        if (g_str_equal(row->fields[i].name, field.name))
            parser_fail(parser, name.position, "this row already has a field '%s'", field.name);
    if (isa->has_accumulator && g_str_equal(field.name, "acc"))
        parser_fail(parser, name.position, "'acc' is the accumulator, which needs no field");
    uint32_t position = parser->token.position;
    read_width(parser, isa, &field, read_type(parser, isa, &field), position);
    if (field.popped && row->popped)
        parser_fail(parser, position, "a row can pop only one field");
    if (field.kind == FIELD_OPERATION && (row->selector || row->replaces))
        parser_fail(parser, position,
                    row->replaces ? "a fused row cannot be an escape"
                                  : "only one field of a row can name an operation");
    Field *added = row_add_field(parser, row, name.position, field);
    if (field.popped)
        row->popped = added;
    if (field.kind == FIELD_OPERATION)
        row->selector = added;
}

static void read_fields(Parser *parser, const Isa *isa, Row *row) {
    bool follows = false;
    for (;;) {
        if (parser_accept(parser, TOKEN_PLUS))
            follows = true;
        else if (parser->token.kind != TOKEN_NAME || parser_peek_second(parser).kind != TOKEN_COLON)
            return;
        read_field(parser, isa, row, follows);
    }
}

static void check_size(Parser *parser, const Isa *isa, const Row *row) {
    unsigned bits = 0, room = isa->unit_bits - isa->opcode_bits;
    for (unsigned i = 0; i < row->field_count; i++)
        bits += row->fields[i].follows ? 0 : row->fields[i].bits;
    if (bits >= isa->unit_bits)
        parser_fail(parser, row->position,
                    "the fields of %s do not fit: they take %u bits, and a unit has %u beside its "
                    "opcode; narrow them, or move some after a '+' into a following unit",
                    row->name, bits, room);
    if (row->units * isa_unit_bytes(isa) > ROW_BYTES)
        parser_fail(parser, row->position, "an instruction has at most %d bytes", ROW_BYTES);
}

static Role role_of(const Row *row) {
    Join join;
    if (row->effect.control != CONTROL_NEXT)
        return ROLE_CONTROL;
    for (unsigned i = 0; i < row->effect.node_count; i++)
        if (row->effect.nodes[i].kind == NODE_OPERATION && !row->effect.nodes[i].fixed)
            return join_recognise(row, &join) ? ROLE_MOVEMENT : ROLE_WORK;
    return ROLE_MOVEMENT;
}

static const char *text_since(const Parser *parser, const Isa *isa, const char *start) {
    const char *end = parser->previous.text + parser->previous.length;
    return parser->error || end <= start ? "" : arena_copy_text(isa->arena, start, end - start);
}

Row *row_read(Parser *parser, const Isa *isa) {
    Row *row = ARENA_NEW(isa->arena, Row, 1);
    row->index = isa->row_count;
    const char *line = parser->token.text;
    parser->hint = isa_hint_for_token;
    if (parser_accept_text(parser, "fused")) {
        Token count = parser_expect(parser, TOKEN_NUMBER);
        row->replaces = count.number;
        if (count.number < 2)
            parser_fail(parser, count.position, "a fused row stands for at least 2 instructions");
    }
    Token name = parser_expect(parser, TOKEN_NAME);
    row->name = arena_copy_text(isa->arena, name.text, name.length);
    row->position = name.position;

    const char *operands = parser->token.text;
    read_fields(parser, isa, row);
    row->operands_text = text_since(parser, isa, operands);
    const char *effect = parser->token.text;
    row_read_effect(parser, isa, row);
    row->effect_text = text_since(parser, isa, effect);
    row->text = text_since(parser, isa, line);
    if (parser->error)
        return row;
    row_lay_out(isa, row);
    check_size(parser, isa, row);
    row->role = role_of(row);
    if (row->selector && !parser->error)
        escape_expand(parser, isa, row);
    return row;
}
