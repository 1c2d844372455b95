#include "compiler/isa/hints.h"

#include <string.h>

#define COMMENTS "a comment starts with //"

const char *isa_hint_for_stray(const char *at) {
    switch (*at) {
    case '#': return "; " COMMENTS;
    case '.': return "; only the name of a row or of an operation may have one";
    case '\\': return "; a row must be on one line";
    default: return NULL;
    }
}

const char *isa_hint_for_token(const Parser *parser) {
    const Token *token = &parser->token;
    if (token_is_word(token) && token->kind != TOKEN_NAME &&
        parser_peek_second(parser).kind == TOKEN_COLON)
        return "that word is reserved, so it cannot name a field";
    if (token->kind == TOKEN_UPDATE || token->kind == TOKEN_INCREMENT)
        return "write the assignment out, as in 'd = d + a'";
    if (token->kind == TOKEN_COMMA && parser_peek_second(parser).kind == TOKEN_NAME)
        return "spaces separate fields and a picture's inputs, and semicolons statements";
    if (token->kind == TOKEN_LEFT_BRACE)
        return "an effect has no braces, and stands on its row's line";
    return NULL;
}

static bool starts_comment(const char *text) {
    return *text == ';' || *text == '%' || g_str_has_prefix(text, "--");
}

// What follows a name at once, such as a picture or a comment, is no part of it.
static char *word_at(const char *text) {
    size_t length = 0;
    while (g_ascii_isgraph(text[length]) && !strchr("(\"#:=,;+", text[length]) &&
           !g_str_has_prefix(text + length, "//") && !g_str_has_prefix(text + length, "/*"))
        length++;
    return g_strndup(text, length);
}

static bool check_setting(const Sources *sources, const Source *source, const char *word,
                          const char *rest, GError **error) {
    g_autofree char *name = word_at(rest);
    uint32_t position = source->base + (uint32_t)(rest - source->text);
    if (g_str_equal(word, "from") && strpbrk(name, "./"))
        return sources_fail(sources, position, error, "a file's path takes quotes: from \"%s\"",
                            name);
    if (g_str_equal(word, "isa") && (strchr(name, '.') || g_ascii_isdigit(*name)))
        return sources_fail(sources, position, error,
                            "an ISA's name starts with a letter, and has no '.'");
    return true;
}

bool isa_check_line_start(const Sources *sources, const Source *source, const char *start,
                          GError **error) {
    if (starts_comment(start))
        return sources_fail(sources, source->base + (uint32_t)(start - source->text), error,
                            COMMENTS);
    if (!g_ascii_islower(*start))
        return true;
    g_autofree char *word = word_at(start);
    const char *rest = start + strlen(word) + strspn(start + strlen(word), " \t");
    return check_setting(sources, source, word, rest, error);
}
