// Cuts a range of a source into tokens.
#pragma once

#include "compiler/module/source.h"
#include "compiler/ops/op.h"

// X(NAME, spelling)
#define TOKEN_KEYWORDS(X)                                                                          \
    X(BREAK, "break")                                                                              \
    X(CONST, "const")                                                                              \
    X(CONTINUE, "continue")                                                                        \
    X(DO, "do")                                                                                    \
    X(ELSE, "else")                                                                                \
    X(FN, "fn")                                                                                    \
    X(FOR, "for")                                                                                  \
    X(GEN, "gen")                                                                                  \
    X(IF, "if")                                                                                    \
    X(IMPORT, "import")                                                                            \
    X(LET, "let")                                                                                  \
    X(RETURN, "return")                                                                            \
    X(U8, "u8")                                                                                    \
    X(U16, "u16")                                                                                  \
    X(U32, "u32")                                                                                  \
    X(WHILE, "while")                                                                              \
    X(YIELD, "yield")

#define TOKEN_PUNCTUATION(X)                                                                       \
    X(PLUS, "+")                                                                                   \
    X(MINUS, "-")                                                                                  \
    X(STAR, "*")                                                                                   \
    X(SLASH, "/")                                                                                  \
    X(PERCENT, "%")                                                                                \
    X(AMPERSAND, "&")                                                                              \
    X(BAR, "|")                                                                                    \
    X(CARET, "^")                                                                                  \
    X(SHIFT_LEFT, "<<")                                                                            \
    X(SHIFT_RIGHT, ">>")                                                                           \
    X(EQUAL, "==")                                                                                 \
    X(NOT_EQUAL, "!=")                                                                             \
    X(LESS, "<")                                                                                   \
    X(LESS_EQUAL, "<=")                                                                            \
    X(GREATER, ">")                                                                                \
    X(GREATER_EQUAL, ">=")                                                                         \
    X(AND, "&&")                                                                                   \
    X(OR, "||")                                                                                    \
    X(NOT, "!")                                                                                    \
    X(TILDE, "~")                                                                                  \
    X(ASSIGN, "=")                                                                                 \
    X(INCREMENT, "++")                                                                             \
    X(DECREMENT, "--")                                                                             \
    X(QUESTION, "?")                                                                               \
    X(COLON, ":")                                                                                  \
    X(SEMICOLON, ";")                                                                              \
    X(COMMA, ",")                                                                                  \
    X(LEFT_PAREN, "(")                                                                             \
    X(RIGHT_PAREN, ")")                                                                            \
    X(LEFT_BRACKET, "[")                                                                           \
    X(RIGHT_BRACKET, "]")                                                                          \
    X(LEFT_BRACE, "{")                                                                             \
    X(RIGHT_BRACE, "}")

#define TOKEN_ENUMERATOR(NAME, spelling) TOKEN_##NAME,

// clang-format off
typedef enum {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER, // or a character
    TOKEN_STRING,
    TOKEN_OPERATION, // a dotted name, such as i32.add
    TOKEN_UPDATE,    // "+=" and its kin
    TOKEN_KEYWORDS(TOKEN_ENUMERATOR)
    TOKEN_PUNCTUATION(TOKEN_ENUMERATOR)
    TOKEN_KIND_COUNT
} TokenKind;
// clang-format on

typedef struct {
    TokenKind kind;
    uint32_t position;
    const char *text; // in the source, so no NUL ends it
    uint32_t length;
    union {
        Value number;      // of a TOKEN_NUMBER
        TokenKind updater; // of a TOKEN_UPDATE: the operator before its "="
    };
} Token;

typedef struct {
    const Sources *sources;
    const Source *source;
    const char *next, *end;
    // Optional: "; advice" on a stray character, in place of that for programs, or NULL.
    const char *(*stray_hint)(const char *at);
    // Any word but a number is a TOKEN_NAME, and may hold '.', '-' and '/', as instructions' do.
    bool reads_mnemonics;
} Lexer;

// Reads the bytes of `source` from offset `start` up to `end`.
Lexer lexer_start(const Sources *sources, const Source *source, uint32_t start, uint32_t end);

// Skips spaces and comments. At the end of the range it gives TOKEN_END, and ever after.
bool lexer_next(Lexer *lexer, Token *token, GError **error);

// For "%.*s" in a message; a very long token is cut short.
#define TOKEN_TEXT(token) (int)MIN((token).length, 60), (token).text

bool token_is(const Token *token, const char *text);
bool token_is_word(const Token *token); // a name or a keyword

// The bytes that a TOKEN_STRING stands for.
GString *token_string(const Token *token);

// As messages name a kind that the grammar can ask for: "';'", "a name".
const char *token_kind_name(TokenKind kind);
