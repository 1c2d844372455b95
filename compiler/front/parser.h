// A cursor over tokens, and the expression grammar that programs and ISA descriptions share.
//
// The first error sticks: from then on every token is TOKEN_END and later errors are dropped. So a
// grammar rule needs no checks of its own, as long as its loops stop at TOKEN_END.
#pragma once

#include "compiler/front/lexer.h"
#include "support/arena.h"

typedef struct Parser Parser;
struct Parser {
    Lexer lexer;
    Token token;    // the next one: peek at it here
    Token previous; // the one that was taken last
    Arena *arena;   // for syntax trees
    GError *error;
    unsigned depth, deepest;
    bool tight_calls; // read `f (x)` as two expressions, for lists that have no commas
    const char *(*hint)(const Parser *parser); // optional: advice on an unexpected token, or NULL
};

// Reads the bytes of `source` from offset `start` up to `end`.
void parser_start(Parser *parser, const Sources *sources, const Source *source, uint32_t start,
                  uint32_t end, Arena *arena);
void parser_start_on(Parser *parser, Lexer lexer, Arena *arena);

// Hands over the error, if there was one. Every started parser must be finished.
bool parser_finish(Parser *parser, GError **error);

Token parser_next(Parser *parser);
Token parser_peek(const Parser *parser, unsigned ahead); // 0 gives the next
bool parser_accept(Parser *parser, TokenKind kind);
bool parser_accept_text(Parser *parser, const char *text); // any token so spelt: "goto", "u8"
Token parser_expect(Parser *parser, TokenKind kind);

static inline Token parser_peek_second(const Parser *parser) {
    return parser_peek(parser, 1);
}

// Both give false. The second reads "expected WANTED, found ...".
bool parser_fail(Parser *parser, uint32_t position, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool parser_unexpected(Parser *parser, const char *wanted);

// Makes `error` the parser's, unless it has one already.
void parser_take_error(Parser *parser, GError *error);

// These bracket a rule that calls itself. Past LIMIT_NESTING, entering is an error.
void parser_enter(Parser *parser);
void parser_leave(Parser *parser);

typedef enum {
    SYNTAX_NUMBER,
    SYNTAX_NAME,
    SYNTAX_CALL,   // token(arguments)
    SYNTAX_INDEX,  // token[left]
    SYNTAX_UNARY,  // token left
    SYNTAX_BINARY, // left token right
    SYNTAX_CHOICE, // condition ? left : right
} SyntaxKind;

// An expression as it was written. A binary's `left` and a choice's `right` can run to any depth,
// so walk them in a loop; all other nesting is within LIMIT_NESTING.
typedef struct Syntax Syntax;
struct Syntax {
    SyntaxKind kind;
    uint32_t argument_count;
    Token token; // the number, the name or the operator
    Syntax *left, *right;
    union {
        Syntax *condition;
        Syntax *arguments; // the first; each leads to the `next`
    };
    Syntax *next;
};

// Stops at the first token that cannot continue the expression. Never gives NULL.
Syntax *parser_expression(Parser *parser);
// Only a number, a name, an element, a call or an expression in parentheses.
Syntax *parser_primary(Parser *parser);

// The operation behind a binary operator other than && and ||.
// `swapped` is set for > and >=, whose operands change places.
Op parser_operator(TokenKind kind, bool *swapped);

// A unary operator is a binary operation with a constant: -x is 0 - x, and !x is x == 0.
typedef struct {
    Op op;
    Value constant;
    bool constant_is_first;
} UnaryOperator;

UnaryOperator parser_unary_operator(TokenKind kind);
