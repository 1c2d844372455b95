#include "compiler/isa/outline.h"

#include "compiler/front/parser.h"
#include "compiler/isa/catalog.h"
#include "compiler/isa/hints.h"
#include "support/suggest.h"

#include <string.h>

enum { LIMIT_ANCESTORS = 16, LIMIT_ROWS = 4096, LIMIT_UNIT_BITS = 256, LIMIT_OPCODE_BITS = 12 };

static const char *const setting_names[SETTING_COUNT + 1] = {[SETTING_FAMILY] = "family",
                                                             [SETTING_UNIT] = "unit",
                                                             [SETTING_OPCODE] = "opcode",
                                                             [SETTING_REGISTERS] = "registers",
                                                             [SETTING_ACCUMULATOR] = "accumulator",
                                                             [SETTING_ZERO] = "zero",
                                                             [SETTING_POOL] = "pool",
                                                             [SETTING_ISA] = "isa",
                                                             [SETTING_ABOUT] = "about",
                                                             [SETTING_FROM] = "from",
                                                             [SETTING_MINED] = "mined"};

static bool read_file(Outline *outline, const Source *source, unsigned generation, GError **error);

// An ISA's name is every token up to the next space, so it may be one such as `c++`.
static char *read_word(Parser *parser) {
    Token first = parser_expect(parser, TOKEN_NAME), last = first;
    while (parser->token.kind != TOKEN_END && parser->token.text == last.text + last.length)
        last = parser_next(parser);
    return g_strndup(first.text, parser->error ? 0 : last.text + last.length - first.text);
}

static char *read_string(Parser *parser) {
    Token token = parser_expect(parser, TOKEN_STRING);
    if (parser->error)
        return g_strdup("");
    g_autoptr(GString) bytes = token_string(&token);
    return g_utf8_make_valid(bytes->str, (gssize)bytes->len);
}

static const char *keep_text(Isa *isa, char *text) {
    const char *kept = arena_copy_text(isa->arena, text, strlen(text));
    g_free(text);
    return kept;
}

static unsigned read_number(Parser *parser, const char *what, unsigned low, unsigned high) {
    Token token = parser_expect(parser, TOKEN_NUMBER);
    if (token.number < low || token.number > high)
        parser_fail(parser, token.position, "%s must be from %u to %u", what, low, high);
    return token.number;
}

static void read_parent(Outline *outline, Parser *parser, unsigned generation) {
    uint32_t position = parser->token.position;
    g_autofree char *path = NULL;
    if (parser->token.kind == TOKEN_STRING) {
        g_autofree char *file = read_string(parser);
        g_autofree char *folder = g_path_get_dirname(parser->lexer.source->name);
        path = g_path_is_absolute(file) ? g_strdup(file) : g_build_filename(folder, file, NULL);
    } else {
        g_autofree char *name = read_word(parser);
        if (!(path = catalog_path(name)))
            parser_fail(parser, position, "no ISA is called '%s'; a file's path takes quotes",
                        name);
    }
    if (outline->has_family || outline->isa->unit_bits || outline->lines->len)
        parser_fail(parser, position, "'from' must come once, before the settings and the rows");
    if (generation == LIMIT_ANCESTORS)
        parser_fail(parser, position, "descriptions start from each other in a circle");
    if (parser->error)
        return;

    Isa own = *outline->isa;
    g_autoptr(GError) failure = NULL;
    const Source *parent = sources_load(outline->sources, path, &failure);
    if (!parent)
        parser_fail(parser, position, "%s", failure->message);
    else if (!read_file(outline, parent, generation + 1, &failure))
        parser->error = g_steal_pointer(&failure);
    outline->isa->name = own.name;
    outline->isa->about = own.about;
    outline->is_derived = true;
}

static void read_family(Outline *outline, Parser *parser) {
    outline->has_family = true;
    if (parser_accept_text(parser, "stack"))
        outline->isa->family = FAMILY_STACK;
    else if (parser_accept_text(parser, "register"))
        outline->isa->family = FAMILY_REGISTER;
    else
        parser_unexpected(parser, "'stack' or 'register'");
}

static SettingKind find_setting(const Token *word) {
    SettingKind kind = 0;
    while (kind < SETTING_COUNT && !token_is(word, setting_names[kind]))
        kind++;
    return kind;
}

// `zero` and `pool` may also name rows, in which a lone word never follows.
static bool starts_setting(const Parser *parser) {
    SettingKind kind = find_setting(&parser->token);
    if (kind != SETTING_ZERO && kind != SETTING_POOL)
        return kind != SETTING_COUNT;
    Token second = parser_peek_second(parser);
    TokenKind third = parser_peek(parser, 2).kind;
    return second.kind == TOKEN_NUMBER ? third != TOKEN_COLON
           : kind == SETTING_ZERO
               ? second.kind == TOKEN_END || (token_is(&second, "register") && third != TOKEN_COLON)
               : second.kind == TOKEN_END ||
                     ((token_is(&second, "function") || token_is(&second, "program")) &&
                      third != TOKEN_COLON);
}

static void read_pool(Isa *isa, Parser *parser) {
    if (parser_accept_text(parser, "function"))
        isa->pool_scope = POOL_FUNCTION;
    else if (parser_accept_text(parser, "program"))
        isa->pool_scope = POOL_PROGRAM;
    else
        parser_unexpected(parser, "'function' or 'program'");
    isa->pool_entry_bytes = read_number(parser, "the bytes of a pool's entry", 4, 32);
}

static void read_setting(Outline *outline, Parser *parser, unsigned generation) {
    Isa *isa = outline->isa;
    SettingLine line = {find_setting(&parser->token), parser->lexer.source, parser->token.position,
                        0, *isa};
    if (line.kind == SETTING_COUNT)
        parser_unexpected(parser, "a setting");
    parser_next(parser);
    switch (line.kind) {
    case SETTING_COUNT: return;
    case SETTING_ISA: isa->name = keep_text(isa, read_word(parser)); return;
    case SETTING_ABOUT: isa->about = keep_text(isa, read_string(parser)); return;
    case SETTING_FROM: read_parent(outline, parser, generation); return;
    case SETTING_MINED:
        isa->longest_mined = read_number(parser, "the units of a mined row", 0, 8);
        return;
    case SETTING_FAMILY: read_family(outline, parser); break;
    case SETTING_ACCUMULATOR: isa->has_accumulator = true; break;
    case SETTING_POOL: read_pool(isa, parser); break;
    case SETTING_ZERO:
        isa->has_zero =
            parser_accept_text(parser, "register") || parser_unexpected(parser, "'register'");
        break;
    case SETTING_UNIT:
        isa->unit_bits = read_number(parser, "a unit's bits", 8, LIMIT_UNIT_BITS);
        if (isa->unit_bits % 8)
            parser_fail(parser, parser->previous.position, "a unit must be whole bytes");
        break;
    case SETTING_OPCODE:
        isa->opcode_bits = read_number(parser, "an opcode's bits", 4, LIMIT_OPCODE_BITS);
        break;
    case SETTING_REGISTERS:
        isa->registers = parser_accept_text(parser, "unlimited")
                             ? REGISTERS_UNLIMITED
                             : read_number(parser, "the number of registers", 4, 1 << 16);
        break;
    }
    line.length = parser->previous.position + parser->previous.length - line.position;
    g_array_append_val(outline->settings, line);
}

// Whether the next word is followed as a row's name is, by a field or a stack picture.
static bool looks_like_row(const Parser *parser) {
    Parser ahead = *parser;
    ahead.error = NULL;
    parser_next(&ahead);
    bool is_row =
        ahead.token.kind == TOKEN_LEFT_PAREN || parser_peek_second(&ahead).kind == TOKEN_COLON;
    parser_finish(&ahead, NULL);
    return is_row;
}

static void refuse_reserved(Parser *parser) {
    g_autofree char *capitals = g_ascii_strup(parser->token.text, parser->token.length);
    parser_fail(parser, parser->token.position,
                "'%.*s' is a reserved word, so it cannot name a row; '%s' can. A row stands on one "
                "line, and starts with its name",
                TOKEN_TEXT(parser->token), capitals);
}

// After a name. No row goes on with a number or a string, or ends after one more name.
static void refuse_unknown_setting(Parser *parser, const Token *name) {
    Token second = parser_peek_second(parser);
    TokenKind kind = parser->token.kind;
    if (second.kind == TOKEN_COLON || token_is(&parser->token, "return") ||
        token_is(&parser->token, "skip") ||
        (kind != TOKEN_NUMBER && kind != TOKEN_STRING && kind != TOKEN_END &&
         (kind != TOKEN_NAME || second.kind != TOKEN_END)))
        return;
    g_autofree char *word = g_strndup(name->text, name->length);
    g_autofree char *hint = suggest_hint(word, setting_names);
    bool ends_like_setting = second.kind == TOKEN_END || find_setting(&second) != SETTING_COUNT;
    if (kind == TOKEN_NUMBER && !ends_like_setting && !*hint)
        parser_fail(parser, parser->token.position,
                    "a row states no opcode: the numbers are given out, and 'isa show' lists them");
    else if (kind != TOKEN_END || *hint)
        parser_fail(parser, name->position, "unknown setting '%.60s'%s", word,
                    *hint ? hint
                          : "; the settings are isa, about, from, family, unit, opcode, registers, "
                            "accumulator, zero, pool and mined");
}

static int find_line(const Outline *outline, const Token *name) {
    for (unsigned i = 0; i < outline->lines->len; i++)
        if (token_is(name, g_array_index(outline->lines, RowLine, i).name))
            return (int)i;
    return -1;
}

static int find_existing(const Outline *outline, Parser *parser, const Token *name) {
    int index = find_line(outline, name);
    if (index < 0)
        parser_fail(parser, name->position, "there is no row '%.*s'", (int)name->length,
                    name->text);
    return parser->error ? -1 : index;
}

static bool gives_way_to(const Outline *outline, int index, const Source *source) {
    const RowLine *line = &g_array_index(outline->lines, RowLine, index);
    return row_line_gives_way(line) && line->source != source;
}

static void read_row_line(Outline *outline, Parser *parser, uint32_t end) {
    const Source *source = parser->lexer.source;
    bool replacing = parser_accept_text(parser, "replace");
    RowLine line = {source, parser->token.position - source->base, end, NULL,
                    outline->optional == source};
    if (parser_accept_text(parser, "fused"))
        parser_expect(parser, TOKEN_NUMBER);
    if (parser->token.kind != TOKEN_NAME)
        parser_unexpected(parser, "a setting or the name of a row");
    parser->lexer.reads_mnemonics = false;
    Token name = parser_next(parser);
    refuse_unknown_setting(parser, &name);
    if (parser->error)
        return;
    line.name = arena_copy_text(outline->isa->arena, name.text, name.length);
    int index = replacing ? find_existing(outline, parser, &name) : find_line(outline, &name);
    if (!replacing && index >= 0 && gives_way_to(outline, index, source)) {
        g_array_remove_index(outline->lines, index);
        index = -1;
    }
    if (replacing && index >= 0)
        g_array_index(outline->lines, RowLine, index) = line;
    else if (index >= 0)
        parser_fail(
            parser, name.position,
            "duplicate name: there is already a row '%s' (to change it, write 'replace %s')",
            line.name, line.name);
    else if (outline->lines->len == LIMIT_ROWS)
        parser_fail(parser, name.position, "a description has at most %d rows", LIMIT_ROWS);
    else
        g_array_append_val(outline->lines, line);
}

static bool read_line(Outline *outline, const Source *source, uint32_t start, uint32_t end,
                      unsigned generation, GError **error) {
    Parser parser;
    parser_start_on(&parser, outline_lexer(outline, source, start, end), outline->isa->arena);
    const Token *first = &parser.token;
    bool is_setting = starts_setting(&parser);
    bool is_directive = is_setting || token_is(first, "remove") || token_is(first, "replace") ||
                        token_is(first, "fused");
    if (is_directive && looks_like_row(&parser)) {
        refuse_reserved(&parser);
    } else if (parser_accept_text(&parser, "remove")) {
        do {
            Token name = parser_expect(&parser, TOKEN_NAME);
            int index = find_existing(outline, &parser, &name);
            if (index >= 0)
                g_array_remove_index(outline->lines, index);
            parser_accept(&parser, TOKEN_COMMA);
        } while (parser.token.kind != TOKEN_END);
    } else if (token_is(first, "optional") && parser_peek_second(&parser).kind == TOKEN_END) {
        outline->optional = source;
        parser_next(&parser);
    } else if (is_setting) {
        while (!parser.error && parser.token.kind != TOKEN_END)
            read_setting(outline, &parser, generation);
    } else {
        read_row_line(outline, &parser, end);
    }
    return parser_finish(&parser, error);
}

// `end` is that of the token before, or NULL.
static bool starts_line(const char *end, const Token *token) {
    return !end || memchr(end, '\n', token->text - end);
}

// What is wrong with a line's first word says more than the lexer's complaint of a part of it.
static bool next_token(Lexer *lexer, const char *end, Token *token, GError **error) {
    g_autoptr(GError) complaint = NULL;
    lexer_next(lexer, token, &complaint);
    if (token->length && starts_line(end, token) &&
        !isa_check_line_start(lexer->sources, lexer->source, token->text, error))
        return false;
    if (!complaint)
        return true;
    g_propagate_error(error, g_steal_pointer(&complaint));
    return false;
}

// A line runs from its first token to its last, which leaves out comments of either kind.
static bool read_file(Outline *outline, const Source *source, unsigned generation, GError **error) {
    // Such a file would read as one line, whose first mistake says nothing of the cause.
    if (source->line_starts->len == 1 && memchr(source->text, '\r', source->size))
        return FAIL(error, "the lines of %s end in CR alone; save it with LF or CRLF",
                    source->name);
    Lexer lexer = outline_lexer(outline, source, 0, source->size);
    Token token;
    if (!next_token(&lexer, NULL, &token, error))
        return false;
    while (token.kind != TOKEN_END) {
        const char *start = token.text, *end;
        do {
            end = token.text + token.length;
            if (!next_token(&lexer, end, &token, error))
                return false;
        } while (token.kind != TOKEN_END && !starts_line(end, &token));
        if (!read_line(outline, source, start - source->text, end - source->text, generation,
                       error))
            return false;
    }
    return true;
}

Lexer outline_lexer(const Outline *outline, const Source *source, uint32_t start, uint32_t end) {
    Lexer lexer = lexer_start(outline->sources, source, start, end);
    lexer.stray_hint = isa_hint_for_stray;
    lexer.reads_mnemonics = true;
    return lexer;
}

bool outline_read(Outline *outline, const Source *source, GError **error) {
    return read_file(outline, source, 0, error);
}

void outline_print_settings(const Isa *isa, GString *text) {
    g_string_append_printf(text, "isa %s\nabout \"", isa->name);
    for (const char *c = isa->about; *c; c++)
        if (*c == '"' || *c == '\\' || g_ascii_iscntrl(*c))
            g_string_append_printf(text, "\\x%02x", *c);
        else
            g_string_append_c(text, *c);
    g_string_append_printf(text, "\"\nfamily %s\nunit %u\nopcode %u\n",
                           isa->family == FAMILY_STACK ? "stack" : "register", isa->unit_bits,
                           isa->opcode_bits);
    if (isa->registers == REGISTERS_UNLIMITED)
        g_string_append(text, "registers unlimited\n");
    else if (isa->registers)
        g_string_append_printf(text, "registers %u\n", isa->registers);
    if (isa->has_accumulator)
        g_string_append(text, "accumulator\n");
    if (isa->has_zero)
        g_string_append(text, "zero register\n");
    if (isa->pool_scope)
        g_string_append_printf(text, "pool %s %u\n",
                               isa->pool_scope == POOL_FUNCTION ? "function" : "program",
                               isa->pool_entry_bytes);
    g_string_append_printf(text, "mined %u\n", isa->longest_mined);
}
