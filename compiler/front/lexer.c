#include "compiler/front/lexer.h"

#include "compiler/ops/spelling.h"
#include "support/suggest.h"

#include <string.h>

#define FAIL_AT(lexer, at, error, ...)                                                             \
    (sources_fail((lexer)->sources, position_of(lexer, at), error, __VA_ARGS__), false)

Lexer lexer_start(const Sources *sources, const Source *source, uint32_t start, uint32_t end) {
    return (Lexer){sources, source, source->text + start, source->text + end, NULL, false};
}

static uint32_t position_of(const Lexer *lexer, const char *at) {
    return lexer->source->base + (uint32_t)(at - lexer->source->text);
}

static bool take(Lexer *lexer, char byte) {
    if (lexer->next == lexer->end || *lexer->next != byte)
        return false;
    lexer->next++;
    return true;
}

static bool is_word_byte(char byte) {
    return g_ascii_isalnum(byte) || byte == '_';
}

static void skip_word(Lexer *lexer) {
    const char *next = lexer->next;
    while (next < lexer->end && is_word_byte(*next))
        next++;
    lexer->next = next;
}

static bool skip_space(Lexer *lexer, GError **error) {
    const char *next = lexer->next;
    const char *end = lexer->end;
    for (;;) {
        while (next < end && g_ascii_isspace(*next))
            next++;
        if (end - next < 2 || next[0] != '/' || (next[1] != '/' && next[1] != '*'))
            break;
        if (next[1] == '*') {
            const char *close = memmem(next + 2, end - next - 2, "*/", 2);
            if (!close)
                return FAIL_AT(lexer, next, error, "this comment is never closed");
            next = close + 2;
        } else {
            const char *close = memchr(next, '\n', end - next);
            next = close ? close : end;
        }
    }
    lexer->next = next;
    return true;
}

static TokenKind word_kind(const char *text, size_t length) {
#define MATCH_KEYWORD(NAME, spelling)                                                              \
    if (length == sizeof(spelling) - 1 && memcmp(text, spelling, sizeof(spelling) - 1) == 0)       \
        return TOKEN_##NAME;
    TOKEN_KEYWORDS(MATCH_KEYWORD)
    return TOKEN_NAME;
}

static char *suggest_operation(const char *name, size_t prefix_length) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    Spelling spelling;
    for (unsigned i = 0; spelling_at(i, &spelling); i++)
        if (strncmp(spelling.name, name, prefix_length) == 0)
            g_ptr_array_add(names, (char *)spelling.name);
    g_ptr_array_add(names, NULL);
    return suggest_hint(name, (const char *const *)names->pdata);
}

// After a word and before a '.'. The token goes on if that gives an operation's name, or was meant
// to. Otherwise the '.' is left to be refused, as an attempt at a structure.
static bool scan_operation(Lexer *lexer, Token *token, GError **error) {
    const char *dot = lexer->next++;
    skip_word(lexer);
    g_autofree char *name = g_strndup(token->text, lexer->next - token->text);
    Spelling spelling;
    if (spelling_find(name, strlen(name), &spelling)) {
        token->kind = TOKEN_OPERATION;
        return true;
    }
    g_autofree char *hint = suggest_operation(name, dot + 1 - token->text);
    if (*hint || g_regex_match_simple("^[if](32|64)\\.", name, 0, 0))
        return FAIL_AT(lexer, token->text, error, "there is no operation '%.60s'%s", name, hint);
    lexer->next = dot;
    return true;
}

static bool scan_number(Lexer *lexer, Token *token, GError **error) {
    const char *start = lexer->next;
    skip_word(lexer);
    token->length = lexer->next - start;
    int prefix = token->length > 1 && start[0] == '0' ? g_ascii_tolower(start[1]) : 0;
    int base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : 10;
    const char *digits = base == 10 ? start : start + 2;
    if (digits == lexer->next)
        return FAIL_AT(lexer, start, error, "'%.*s' has no digits", TOKEN_TEXT(*token));
    if (g_ascii_isdigit(prefix))
        return FAIL_AT(lexer, start, error,
                       "a decimal number cannot start with 0, which C would read as octal");
    uint64_t value = 0;
    for (const char *next = digits; next < lexer->next; next++) {
        int digit = g_ascii_xdigit_value(*next);
        if (strchr("uUlL", *next))
            return FAIL_AT(lexer, next, error, "numbers take no suffix: all are unsigned 32-bit");
        if (digit < 0 || digit >= base)
            return FAIL_AT(lexer, next, error, "'%c' is not a digit in base %d", *next, base);
        value = value * base + digit;
        if (value > UINT32_MAX)
            return FAIL_AT(lexer, start, error, "this number is above 0xffffffff");
    }
    token->number = (Value)value;
    if (take(lexer, '.'))
        return FAIL_AT(lexer, start, error, "there are no fractions: every value is an integer");
    return true;
}

// Reads one byte of a character or a string. Gives -1 for a bad escape.
static int unescape(const char **cursor, const char *end) {
    const char *next = (*cursor)++;
    if (*next != '\\')
        return (uint8_t)*next;
    if (end - next < 2)
        return -1;
    *cursor = next + 2;
    switch (next[1]) {
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case '0': return 0;
    case '\\':
    case '\'':
    case '"': return next[1];
    case 'x':
        if (end - next < 4 || !g_ascii_isxdigit(next[2]) || !g_ascii_isxdigit(next[3]))
            return -1;
        *cursor = next + 4;
        return g_ascii_xdigit_value(next[2]) << 4 | g_ascii_xdigit_value(next[3]);
    default: return -1;
    }
}

static bool scan_quoted(Lexer *lexer, Token *token, GError **error) {
    char quote = *lexer->next++;
    size_t count = 0;
    for (; !take(lexer, quote); count++) {
        const char *at = lexer->next;
        if (at == lexer->end || *at == '\n')
            return FAIL_AT(lexer, token->text, error, "this %s is not closed on its line",
                           quote == '"' ? "string" : "character");
        int byte = unescape(&lexer->next, lexer->end);
        if (byte < 0)
            return FAIL_AT(lexer, at, error,
                           "unknown escape; there are \\n \\r \\t \\0 \\\\ \\' \\\" and \\xHH");
        token->number = byte;
    }
    if (quote == '\'' && count != 1)
        return FAIL_AT(lexer, token->text, error, "a character is one byte, but this is %zu",
                       count);
    return true;
}

static TokenKind scan_operator(Lexer *lexer, Token *token, TokenKind plain) {
    token->updater = plain;
    return take(lexer, '=') ? TOKEN_UPDATE : plain;
}

// Gives TOKEN_END if no token starts here.
static TokenKind scan_punctuation(Lexer *lexer, Token *token) {
    switch (*lexer->next++) {
    case '(': return TOKEN_LEFT_PAREN;
    case ')': return TOKEN_RIGHT_PAREN;
    case '[': return TOKEN_LEFT_BRACKET;
    case ']': return TOKEN_RIGHT_BRACKET;
    case '{': return TOKEN_LEFT_BRACE;
    case '}': return TOKEN_RIGHT_BRACE;
    case ';': return TOKEN_SEMICOLON;
    case ',': return TOKEN_COMMA;
    case '?': return TOKEN_QUESTION;
    case ':': return TOKEN_COLON;
    case '~': return TOKEN_TILDE;
    case '*': return scan_operator(lexer, token, TOKEN_STAR);
    case '/': return scan_operator(lexer, token, TOKEN_SLASH);
    case '%': return scan_operator(lexer, token, TOKEN_PERCENT);
    case '^': return scan_operator(lexer, token, TOKEN_CARET);
    case '+': return take(lexer, '+') ? TOKEN_INCREMENT : scan_operator(lexer, token, TOKEN_PLUS);
    case '-': return take(lexer, '-') ? TOKEN_DECREMENT : scan_operator(lexer, token, TOKEN_MINUS);
    case '&': return take(lexer, '&') ? TOKEN_AND : scan_operator(lexer, token, TOKEN_AMPERSAND);
    case '|': return take(lexer, '|') ? TOKEN_OR : scan_operator(lexer, token, TOKEN_BAR);
    case '=': return take(lexer, '=') ? TOKEN_EQUAL : TOKEN_ASSIGN;
    case '!': return take(lexer, '=') ? TOKEN_NOT_EQUAL : TOKEN_NOT;
    case '<':
        if (take(lexer, '<'))
            return scan_operator(lexer, token, TOKEN_SHIFT_LEFT);
        return take(lexer, '=') ? TOKEN_LESS_EQUAL : TOKEN_LESS;
    case '>':
        if (take(lexer, '>'))
            return scan_operator(lexer, token, TOKEN_SHIFT_RIGHT);
        return take(lexer, '=') ? TOKEN_GREATER_EQUAL : TOKEN_GREATER;
    default: return TOKEN_END;
    }
}

static const char *stray_hint(gunichar character) {
    switch (character) {
    case '#': return "; there is no preprocessor: use import \"file.vmc\";, const and // comments";
    case '.': return "; there are no structures: use arrays, or load32() and store32()";
    case 0x2018:
    case 0x2019: return ", a curly quote; use a straight one (')";
    case 0x201c:
    case 0x201d: return ", a curly quote; use a straight one (\")";
    case 0x2013:
    case 0x2014:
    case 0x2212: return ", a typographic dash; use a plain one (-)";
    case 0xfeff: return ", a byte-order mark that is not at the start";
    default:
        return g_unichar_isspace(character) ? ", a special space; use a plain one"
               : character > 0x7f           ? "; outside comments and strings, source is ASCII"
                                            : "";
    }
}

static bool fail_stray(const Lexer *lexer, const char *at, GError **error) {
    gunichar character = g_utf8_get_char_validated(at, lexer->end - at);
    if (!g_unichar_validate(character))
        return FAIL_AT(lexer, at, error, "unexpected byte 0x%02x; source must be UTF-8 text",
                       (uint8_t)*at);
    if (!g_unichar_isgraph(character))
        return FAIL_AT(lexer, at, error, "unexpected U+%04X%s", character, stray_hint(character));
    const char *hint = lexer->stray_hint ? lexer->stray_hint(at) : NULL;
    return FAIL_AT(lexer, at, error, "unexpected '%.*s'%s", g_unichar_to_utf8(character, NULL), at,
                   hint ? hint : stray_hint(character));
}

// Takes nothing if the word is a number, or there is none.
static bool scan_mnemonic(Lexer *lexer) {
    const char *start = lexer->next, *next = start;
    while (next < lexer->end &&
           (is_word_byte(*next) || (next > start && *next && strchr("./-", *next))) &&
           strncmp(next, "//", 2) != 0 && strncmp(next, "/*", 2) != 0 &&
           strncmp(next, "--", 2) != 0)
        next++;
    bool is_number = start[0] == '0' || start + strspn(start, G_CSET_DIGITS ".") >= next;
    lexer->next = is_number ? start : next;
    return !is_number;
}

bool lexer_next(Lexer *lexer, Token *token, GError **error) {
    bool good = skip_space(lexer, error);
    const char *start = lexer->next;
    *token = (Token){.kind = TOKEN_END, .position = position_of(lexer, start), .text = start};
    if (!good || start == lexer->end)
        return good;
    if (lexer->reads_mnemonics && scan_mnemonic(lexer)) {
        token->kind = TOKEN_NAME;
    } else if (g_ascii_isdigit(*start)) {
        token->kind = TOKEN_NUMBER;
        good = scan_number(lexer, token, error);
    } else if (is_word_byte(*start)) {
        skip_word(lexer);
        token->kind = word_kind(start, lexer->next - start);
        if (lexer->next < lexer->end && *lexer->next == '.')
            good = scan_operation(lexer, token, error);
    } else if (*start == '"' || *start == '\'') {
        token->kind = *start == '"' ? TOKEN_STRING : TOKEN_NUMBER;
        good = scan_quoted(lexer, token, error);
    } else {
        token->kind = scan_punctuation(lexer, token);
        good = token->kind != TOKEN_END || fail_stray(lexer, start, error);
    }
    token->length = lexer->next - start;
    return good;
}

bool token_is(const Token *token, const char *text) {
    return token->length == strlen(text) && memcmp(token->text, text, token->length) == 0;
}

bool token_is_word(const Token *token) {
    return token->kind == TOKEN_NAME || word_kind(token->text, token->length) != TOKEN_NAME;
}

GString *token_string(const Token *token) {
    GString *bytes = g_string_sized_new(token->length);
    if (token->kind != TOKEN_STRING)
        return bytes;
    const char *end = token->text + token->length - 1;
    for (const char *next = token->text + 1; next < end;)
        g_string_append_c(bytes, (char)unescape(&next, end));
    return bytes;
}

const char *token_kind_name(TokenKind kind) {
#define QUOTED(NAME, spelling) [TOKEN_##NAME] = "'" spelling "'",
    static const char *const names[TOKEN_KIND_COUNT] = {[TOKEN_NAME] = "a name",
                                                        [TOKEN_NUMBER] = "a number",
                                                        [TOKEN_STRING] = "a string",
                                                        TOKEN_KEYWORDS(QUOTED)
                                                            TOKEN_PUNCTUATION(QUOTED)};
    return names[kind];
}
