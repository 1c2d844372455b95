#include "compiler/front/parser.h"

#include "support/limits.h"

enum { LOOSEST = 1 };

static const struct {
    unsigned precedence; // 0 for a token that is no binary operator
    Op op;
    bool swapped;
} operators[TOKEN_KIND_COUNT] = {
    [TOKEN_OR] = {.precedence = LOOSEST},
    [TOKEN_AND] = {.precedence = 2},
    [TOKEN_BAR] = {3, OP_I32_OR, false},
    [TOKEN_CARET] = {4, OP_I32_XOR, false},
    [TOKEN_AMPERSAND] = {5, OP_I32_AND, false},
    [TOKEN_EQUAL] = {6, OP_I32_EQ, false},
    [TOKEN_NOT_EQUAL] = {6, OP_I32_NE, false},
    [TOKEN_LESS] = {7, OP_I32_LT_U, false},
    [TOKEN_LESS_EQUAL] = {7, OP_I32_LE_U, false},
    [TOKEN_GREATER] = {7, OP_I32_LT_U, true},
    [TOKEN_GREATER_EQUAL] = {7, OP_I32_LE_U, true},
    [TOKEN_SHIFT_LEFT] = {8, OP_I32_SHL, false},
    [TOKEN_SHIFT_RIGHT] = {8, OP_I32_SHR_U, false},
    [TOKEN_PLUS] = {9, OP_I32_ADD, false},
    [TOKEN_MINUS] = {9, OP_I32_SUB, false},
    [TOKEN_STAR] = {10, OP_I32_MUL, false},
    [TOKEN_SLASH] = {10, OP_I32_DIV_U, false},
    [TOKEN_PERCENT] = {10, OP_I32_REM_U, false},
};

Op parser_operator(TokenKind kind, bool *swapped) {
    *swapped = operators[kind].swapped;
    return operators[kind].op;
}

UnaryOperator parser_unary_operator(TokenKind kind) {
    return kind == TOKEN_MINUS ? (UnaryOperator){OP_I32_SUB, 0, true}
           : kind == TOKEN_NOT ? (UnaryOperator){OP_I32_EQ, 0, false}
                               : (UnaryOperator){OP_I32_XOR, UINT32_MAX, false};
}

void parser_start(Parser *parser, const Sources *sources, const Source *source, uint32_t start,
                  uint32_t end, Arena *arena) {
    parser_start_on(parser, lexer_start(sources, source, start, end), arena);
}

void parser_start_on(Parser *parser, Lexer lexer, Arena *arena) {
    *parser = (Parser){.lexer = lexer, .arena = arena};
    parser_next(parser);
}

bool parser_finish(Parser *parser, GError **error) {
    if (!parser->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&parser->error));
    return false;
}

void parser_take_error(Parser *parser, GError *error) {
    if (parser->error)
        g_error_free(error);
    else
        parser->error = error;
    parser->lexer.next = parser->lexer.end;
    parser->token.kind = TOKEN_END;
    parser->token.length = 0;
}

bool parser_fail(Parser *parser, uint32_t position, const char *format, ...) {
    if (parser->error)
        return false;
    GError *error = NULL;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sources_fail(parser->lexer.sources, position, &error, "%s", cause);
    parser_take_error(parser, error);
    return false;
}

Token parser_next(Parser *parser) {
    parser->previous = parser->token;
    GError *error = NULL;
    if (!lexer_next(&parser->lexer, &parser->token, &error))
        parser_take_error(parser, error);
    return parser->previous;
}

Token parser_peek(const Parser *parser, unsigned ahead) {
    Lexer lexer = parser->lexer;
    Token token = parser->token;
    for (; ahead > 0 && token.kind != TOKEN_END; ahead--)
        if (!lexer_next(&lexer, &token, NULL))
            token.kind = TOKEN_END;
    return token;
}

bool parser_accept(Parser *parser, TokenKind kind) {
    if (parser->token.kind != kind)
        return false;
    parser_next(parser);
    return true;
}

bool parser_accept_text(Parser *parser, const char *text) {
    return token_is(&parser->token, text) && parser_accept(parser, parser->token.kind);
}

static uint32_t previous_end(const Parser *parser) {
    return parser->previous.position + parser->previous.length;
}

static bool fail_unexpected(Parser *parser, uint32_t position, const char *wanted) {
    if (parser->error)
        return false;
    const Lexer *lexer = &parser->lexer;
    const Token *token = &parser->token;
    const char *hint = parser->hint ? parser->hint(parser) : NULL;
    bool ends_file = lexer->end == lexer->source->text + lexer->source->size;
    g_autofree char *found =
        token->kind == TOKEN_END ? g_strdup_printf("the end of the %s", ends_file ? "file" : "line")
        : token->kind == TOKEN_STRING ? g_strdup("a string")
                                      : g_strdup_printf("'%.*s'", TOKEN_TEXT(*token));
    return parser_fail(parser, position, "expected %s, found %s%s%s", wanted, found,
                       hint ? "; " : "", hint ? hint : "");
}

bool parser_unexpected(Parser *parser, const char *wanted) {
    bool ran_out = parser->token.kind == TOKEN_END && parser->previous.position;
    return fail_unexpected(parser, ran_out ? previous_end(parser) : parser->token.position, wanted);
}

static bool starts_line(const Parser *parser) {
    const Sources *sources = parser->lexer.sources;
    return parser->previous.position && sources_locate(sources, parser->previous.position).line !=
                                            sources_locate(sources, parser->token.position).line;
}

Token parser_expect(Parser *parser, TokenKind kind) {
    if (parser->token.kind == kind)
        return parser_next(parser);
    // A forgotten semicolon belongs on the line before.
    if (kind == TOKEN_SEMICOLON && !parser->error && starts_line(parser))
        fail_unexpected(parser, previous_end(parser), token_kind_name(kind));
    else
        parser_unexpected(parser, token_kind_name(kind));
    return parser->token;
}

void parser_enter(Parser *parser) {
    parser->depth++;
    parser->deepest = MAX(parser->deepest, parser->depth);
    if (parser->depth > LIMIT_NESTING)
        parser_fail(parser, parser->token.position, "nested too deeply: the limit is %d levels",
                    LIMIT_NESTING);
}

void parser_leave(Parser *parser) {
    parser->depth--;
}

// Takes the next token as the node's own.
static Syntax *new_syntax(Parser *parser, SyntaxKind kind) {
    Syntax *syntax = ARENA_NEW(parser->arena, Syntax, 1);
    syntax->kind = kind;
    syntax->token = parser_next(parser);
    return syntax;
}

static void arguments(Parser *parser, Syntax *call) {
    call->kind = SYNTAX_CALL;
    if (parser_accept(parser, TOKEN_RIGHT_PAREN))
        return;
    Syntax **tail = &call->arguments;
    do {
        *tail = parser_expression(parser);
        tail = &(*tail)->next;
        call->argument_count++;
    } while (parser_accept(parser, TOKEN_COMMA));
    parser_expect(parser, TOKEN_RIGHT_PAREN);
}

static Syntax *named(Parser *parser) {
    Syntax *syntax = new_syntax(parser, SYNTAX_NAME);
    if (parser->tight_calls && parser->token.position != previous_end(parser))
        return syntax;
    if (parser_accept(parser, TOKEN_LEFT_PAREN)) {
        arguments(parser, syntax);
    } else if (parser_accept(parser, TOKEN_LEFT_BRACKET)) {
        syntax->kind = SYNTAX_INDEX;
        syntax->left = parser_expression(parser);
        parser_expect(parser, TOKEN_RIGHT_BRACKET);
    }
    return syntax;
}

Syntax *parser_primary(Parser *parser) {
    if (parser->token.kind == TOKEN_NAME || parser->token.kind == TOKEN_OPERATION)
        return named(parser);
    if (parser_accept(parser, TOKEN_LEFT_PAREN)) {
        Syntax *inner = parser_expression(parser);
        parser_expect(parser, TOKEN_RIGHT_PAREN);
        return inner;
    }
    if (parser->token.kind != TOKEN_NUMBER)
        parser_unexpected(parser, "an expression");
    return new_syntax(parser, SYNTAX_NUMBER);
}

static Syntax *unary(Parser *parser) {
    TokenKind kind = parser->token.kind;
    if (kind != TOKEN_MINUS && kind != TOKEN_TILDE && kind != TOKEN_NOT)
        return parser_primary(parser);
    Syntax *syntax = new_syntax(parser, SYNTAX_UNARY);
    parser_enter(parser);
    syntax->left = unary(parser);
    parser_leave(parser);
    return syntax;
}

// Extends `left` by every operator that binds at least as tightly as `lowest`.
static Syntax *binary(Parser *parser, Syntax *left, unsigned lowest) {
    for (;;) {
        unsigned precedence = operators[parser->token.kind].precedence;
        if (precedence < lowest)
            return left;
        Syntax *syntax = new_syntax(parser, SYNTAX_BINARY);
        syntax->left = left;
        syntax->right = unary(parser);
        if (operators[parser->token.kind].precedence > precedence) {
            parser_enter(parser);
            syntax->right = binary(parser, syntax->right, precedence + 1);
            parser_leave(parser);
        }
        left = syntax;
    }
}

Syntax *parser_expression(Parser *parser) {
    parser_enter(parser);
    Syntax *whole = binary(parser, unary(parser), LOOSEST);
    for (Syntax **last = &whole; parser->token.kind == TOKEN_QUESTION; last = &(*last)->right) {
        Syntax *choice = new_syntax(parser, SYNTAX_CHOICE);
        choice->condition = *last;
        choice->left = parser_expression(parser);
        parser_expect(parser, TOKEN_COLON);
        choice->right = binary(parser, unary(parser), LOOSEST);
        *last = choice;
    }
    parser_leave(parser);
    return whole;
}
