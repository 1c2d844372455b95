#include "compiler/isa/row_reader.h"

#include "compiler/isa/escape.h"
#include "compiler/isa/forms.h"
#include "compiler/isa/hints.h"
#include "compiler/isa/join.h"

static void lay_out(Parser *parser, const Isa *isa, const Parts *parts, Row *row) {
    unsigned bits = 0, room = isa->unit_bits - isa->opcode_bits;
    for (unsigned i = 0; i < parts->count; i++)
        bits += parts->items[i].follows ? 0 : parts->items[i].bits;
    if (bits >= isa->unit_bits)
        parser_fail(parser, row->position,
                    "the fields of %s do not fit: they take %u bits, and a unit has %u beside its "
                    "opcode; narrow them, or move some after a '+' into a following unit",
                    row->name, bits, room);
    else if (!row_lay_out(isa, parts, &(Stretch){0}, row))
        parser_fail(parser, row->position, "an instruction has at most %d bytes", ROW_BYTES);
    for (const Field *field = row->fields; field < row->fields + row->field_count; field++)
        if (field->widens == WIDENS_AS_LEB128 && field->offset % 8)
            parser_fail(parser, row->position, "'%s' is in LEB128, so it must start a byte",
                        field->name);
}

static bool starts_prefix(const Parser *parser) {
    TokenKind second = parser_peek_second(parser).kind;
    return token_is(&parser->token, "prefix") && (second == TOKEN_STAR || second == TOKEN_PLUS);
}

// `prefix *N` or `prefix +N`.
static void read_prefix(Parser *parser, const Isa *isa, const Parts *parts, Row *row) {
    Token word = parser_next(parser);
    bool multiplies = parser_next(parser).kind == TOKEN_STAR;
    Token number = parser_expect(parser, TOKEN_NUMBER);
    unsigned most = MIN(isa->unit_bits - isa->opcode_bits, 24);
    if (parts->count || row->replaces)
        parser_fail(parser, word.position, "a prefix has no fields, and is not fused");
    else if (multiplies && (number.number < 2 || number.number > 8))
        parser_fail(parser, number.position, "a prefix multiplies widths by 2 to 8");
    else if (!multiplies && (number.number == 0 || number.number > most))
        parser_fail(parser, number.position,
                    "a prefix carries at least one bit, and has room for %u beside its opcode",
                    most);
    else if (parser->token.kind != TOKEN_END)
        parser_unexpected(parser, "the end of the row");
    *(multiplies ? &row->multiplier : &row->high_bits) = number.number;
    effect_clear(&row->effect);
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
    parser->lexer.reads_mnemonics = false;
    Token name = parser_expect(parser, TOKEN_NAME);
    row->name = arena_copy_text(isa->arena, name.text, name.length);
    row->position = name.position;

    const char *operands = parser->token.text;
    Parts parts = {.count = 0};
    row_read_fields(parser, isa, row, &parts);
    row->operands_text = text_since(parser, isa, operands);
    const char *effect = parser->token.text;
    if (starts_prefix(parser))
        read_prefix(parser, isa, &parts, row);
    else
        row_read_effect(parser, isa, row);
    row->effect_text = text_since(parser, isa, effect);
    row->text = text_since(parser, isa, line);
    if (parser->error)
        return row;
    lay_out(parser, isa, &parts, row);
    row->role = role_of(row);
    if (!parser->error)
        forms_expand(parser, isa, &parts, row);
    if (row->selector && !parser->error)
        escape_expand(parser, isa, row);
    return row;
}
