#include "runner/breakeven/formula.h"

#include "compiler/front/parser.h"

typedef struct {
    Parser *parser;
    Formula *formula;
} Reader;

static void add_syntax(const Reader *reader, const Syntax *syntax);

static void add(const Reader *reader, Term term) {
    g_array_append_val(reader->formula->terms, term);
}

static void add_operation(const Reader *reader, Op op) {
    add(reader, (Term){.kind = TERM_ARITHMETIC, .op = op});
}

static void add_constant(const Reader *reader, uint32_t number) {
    add(reader, (Term){.kind = TERM_CONSTANT, .number = number});
}

static void add_column(const Reader *reader, const Token *name) {
    uint32_t index = name->text[0] - 'a';
    if (name->length != 1 || index >= FORMULA_COLUMNS)
        parser_fail(reader->parser, name->position, "the columns are a, b, c and d");
    add(reader, (Term){.kind = TERM_COLUMN, .number = index});
}

static void add_call(const Reader *reader, const Syntax *call) {
    Op op = token_is(&call->token, "rotl") ? OP_I32_ROTL : OP_I32_ROTR;
    if (!token_is(&call->token, op_name(op)) || call->argument_count != 2) {
        parser_fail(reader->parser, call->token.position,
                    "the only functions here are rotl(x, n) and rotr(x, n)");
        return;
    }
    add_syntax(reader, call->arguments);
    add_syntax(reader, call->arguments->next);
    add_operation(reader, op);
}

static void add_unary(const Reader *reader, const Syntax *unary) {
    UnaryOperator form = parser_unary_operator(unary->token.kind);
    add_constant(reader, form.constant); // where it comes second, the operation commutes
    add_syntax(reader, unary->left);
    // SQL has no ^, and ~x is also 0xffffffff - x.
    add_operation(reader, form.op == OP_I32_XOR ? OP_I32_SUB : form.op);
}

static void add_binary(const Reader *reader, const Syntax *binary) {
    Term term = {.kind = token_is(&binary->token, "&&")   ? TERM_AND
                         : token_is(&binary->token, "||") ? TERM_OR
                                                          : TERM_ARITHMETIC};
    bool swapped = false;
    if (term.kind == TERM_ARITHMETIC)
        term.op = parser_operator(binary->token.kind, &swapped);
    add_syntax(reader, swapped ? binary->right : binary->left);
    add_syntax(reader, swapped ? binary->left : binary->right);
    add(reader, term);
}

static void add_syntax(const Reader *reader, const Syntax *syntax) {
    if (++reader->formula->nodes > FORMULA_MOST_NODES) {
        parser_fail(reader->parser, syntax->token.position, "an expression has at most %d nodes",
                    FORMULA_MOST_NODES);
        return;
    }
    switch (syntax->kind) {
    case SYNTAX_NUMBER: add_constant(reader, syntax->token.number); break;
    case SYNTAX_NAME: add_column(reader, &syntax->token); break;
    case SYNTAX_CALL: add_call(reader, syntax); break;
    case SYNTAX_UNARY: add_unary(reader, syntax); break;
    case SYNTAX_BINARY: add_binary(reader, syntax); break;
    case SYNTAX_INDEX:
        parser_fail(reader->parser, syntax->token.position, "a row has no arrays");
        break;
    case SYNTAX_CHOICE:
        add_syntax(reader, syntax->condition);
        add_syntax(reader, syntax->left);
        add_syntax(reader, syntax->right);
        add(reader, (Term){.kind = TERM_CHOICE});
        break;
    }
}

Formula *formula_parse(const char *text, GError **error) {
    g_autoptr(Sources) sources = sources_new();
    const Source *source = sources_add(sources, "expression", text, strlen(text), error);
    if (!source)
        return NULL;
    g_autoptr(Formula) formula = g_new0(Formula, 1);
    formula->text = g_strdup(source->text);
    formula->terms = g_array_new(false, false, sizeof(Term));

    Arena *arena = arena_new();
    Parser parser;
    parser_start(&parser, sources, source, 0, source->size, arena);
    const Syntax *syntax = parser_expression(&parser);
    if (parser.token.kind != TOKEN_END)
        parser_unexpected(&parser, "an operator");
    if (!parser.error)
        add_syntax(&(Reader){&parser, formula}, syntax);
    bool parsed = parser_finish(&parser, error);
    arena_free(arena);
    return parsed ? g_steal_pointer(&formula) : NULL;
}

void formula_free(Formula *formula) {
    g_free(formula->text);
    g_array_unref(formula->terms);
    g_free(formula);
}

static char pick(GRand *random, const char *choices) {
    return choices[g_rand_int_range(random, 0, (int)strlen(choices))];
}

static int other_column(int column, GRand *random) {
    return (column + g_rand_int_range(random, 1, FORMULA_COLUMNS)) % FORMULA_COLUMNS;
}

// Most pairs have a constant of their own, so that an optimiser finds little to share. Only pairs
// multiply, so that SQLite's 64 bits hold every value and it needs no masks on the way.
static void append_pair(GString *text, int column, GRand *random) {
    char symbol = pick(random, "+-**&|<>");
    g_string_append_printf(text, "%c %c%s ", 'a' + column, symbol, symbol == '>' ? ">" : "");
    if (symbol == '>')
        g_string_append_printf(text, "%d", g_rand_int_range(random, 1, 12));
    else if (g_rand_int_range(random, 0, 4) == 0)
        g_string_append_c(text, 'a' + other_column(column, random));
    else
        g_string_append_printf(text, "%d", g_rand_int_range(random, 3, 1 << 16));
}

// Neighbours start from different columns, so that they do not cancel.
static void append_tree(GString *text, unsigned nodes, int column, GRand *random,
                        bool in_parentheses) {
    if (nodes == 1) {
        g_string_append_c(text, 'a' + column);
        return;
    }
    g_string_append(text, in_parentheses ? "(" : "");
    if (nodes == 3) {
        append_pair(text, column, random);
    } else {
        unsigned left = (nodes - 1) / 2 | 1;
        append_tree(text, left, column, random, true);
        g_string_append_printf(text, " %c ", pick(random, "+++---&|"));
        append_tree(text, nodes - 1 - left, other_column(column, random), random, true);
    }
    g_string_append(text, in_parentheses ? ")" : "");
}

char *formula_random(unsigned nodes, uint32_t seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed_array((guint32[]){seed, nodes}, 2);
    GString *text = g_string_new(NULL);
    append_tree(text, nodes, 0, random, false);
    return g_string_free(text, false);
}
