// Parses and resolves a function's body.
#include "compiler/front/expr.h"
#include "compiler/front/resolver.h"

// The open end of a list of statements.
typedef struct {
    Statement **end;
} List;

static void statement(Resolver *resolver, List *list);
static void braces(Resolver *resolver, List *list);

static Statement *append(Resolver *resolver, List *list, StatementKind kind, uint32_t position) {
    Statement *added = ARENA_NEW(resolver->program->arena, Statement, 1);
    added->kind = kind;
    added->position = position;
    *list->end = added;
    list->end = &added->next;
    return added;
}

static Expr *keep(Resolver *resolver, Expr expr) {
    Expr *kept = ARENA_NEW(resolver->program->arena, Expr, 1);
    *kept = expr;
    return kept;
}

static Expr expression(Resolver *resolver) {
    return resolve_expression(resolver, parser_expression(resolver->parser));
}

static Expr *condition(Resolver *resolver) {
    parser_expect(resolver->parser, TOKEN_LEFT_PAREN);
    Expr *value = keep(resolver, expression(resolver));
    parser_expect(resolver->parser, TOKEN_RIGHT_PAREN);
    return value;
}

static uint32_t new_local(Resolver *resolver) {
    return resolver->current->function->local_count++;
}

static uint32_t declare_local(Resolver *resolver, Token name) {
    uint32_t local = new_local(resolver);
    scope_declare(&resolver->scope, resolver->parser, name, SYMBOL_LOCAL)->number = local;
    return local;
}

static void assign(Resolver *resolver, List *list, uint32_t position, uint32_t local, Expr value) {
    Statement *assignment = append(resolver, list, STATEMENT_ASSIGN, position);
    assignment->local = local;
    assignment->value = keep(resolver, value);
}

static void evaluate(Resolver *resolver, List *list, uint32_t position, Expr value) {
    append(resolver, list, STATEMENT_EVALUATE, position)->value = keep(resolver, value);
}

// What a place that holds `old` is given, by the operator that was just taken.
static Expr assigned_value(Resolver *resolver, Token sign, Expr old) {
    Arena *arena = resolver->program->arena;
    if (sign.kind == TOKEN_ASSIGN)
        return expression(resolver);
    bool swapped;
    if (sign.kind == TOKEN_UPDATE)
        return expr_binary(arena, sign.position, old, parser_operator(sign.updater, &swapped),
                           expression(resolver));
    Op op = sign.kind == TOKEN_INCREMENT ? OP_I32_ADD : OP_I32_SUB;
    return expr_binary(arena, sign.position, old, op, expr_constant(sign.position, 1));
}

static void assign_memory(Resolver *resolver, List *list, const Symbol *symbol, const Syntax *place,
                          Token sign) {
    Arena *arena = resolver->program->arena;
    uint32_t position = place->token.position;
    uint32_t width = symbol->storage->width;
    Expr address = resolve_address(resolver, symbol, place);
    if (sign.kind != TOKEN_ASSIGN && address.kind != EXPR_CONSTANT) {
        // The address serves twice, but its index is evaluated once.
        uint32_t local = new_local(resolver);
        assign(resolver, list, position, local, address);
        address = expr_local(position, local);
    }
    Expr value = assigned_value(resolver, sign, expr_load(arena, width, address));
    evaluate(resolver, list, position, expr_store(arena, width, address, value));
}

static void assignment(Resolver *resolver, List *list, const Syntax *place) {
    Parser *parser = resolver->parser;
    const Token *name = &place->token;
    const Symbol *symbol = resolve_name(resolver, name);
    if (!symbol)
        return;
    TokenKind kind = parser->token.kind;
    if (kind != TOKEN_ASSIGN && kind != TOKEN_INCREMENT && kind != TOKEN_DECREMENT &&
        kind != TOKEN_UPDATE)
        parser_unexpected(parser, "an assignment or a call");
    Token sign = parser_next(parser);

    if (symbol->kind == (place->kind == SYNTAX_INDEX ? SYMBOL_ARRAY : SYMBOL_SCALAR))
        assign_memory(resolver, list, symbol, place, sign);
    else if (place->kind == SYNTAX_INDEX)
        parser_fail(parser, name->position, "'%.*s' " NOT_AN_ARRAY, TOKEN_TEXT(*name));
    else if (symbol->kind == SYMBOL_LOCAL)
        assign(resolver, list, name->position, symbol->number,
               assigned_value(resolver, sign, expr_local(name->position, symbol->number)));
    else
        parser_fail(parser, name->position, "cannot assign to '%.*s', which is %s",
                    TOKEN_TEXT(*name),
                    symbol->kind == SYMBOL_CONSTANT ? "a constant"
                    : symbol->kind == SYMBOL_ARRAY  ? "an array"
                                                    : "a function");
}

// After `let NAME`.
static void initialiser(Resolver *resolver, List *list, Token name) {
    parser_expect(resolver->parser, TOKEN_ASSIGN);
    Expr value = expression(resolver);
    assign(resolver, list, name.position, declare_local(resolver, name), value);
}

static void simple(Resolver *resolver, List *list) {
    Parser *parser = resolver->parser;
    if (parser_accept(parser, TOKEN_LET)) {
        initialiser(resolver, list, parser_expect(parser, TOKEN_NAME));
    } else if (parser->token.kind != TOKEN_NAME && parser->token.kind != TOKEN_OPERATION) {
        parser_unexpected(parser, "a statement");
    } else if (resolve_name(resolver, &parser->token)) { // first, for printf("...") to get its hint
        Syntax *start = parser_primary(parser);
        if (start->kind == SYNTAX_CALL)
            evaluate(resolver, list, start->token.position, resolve_expression(resolver, start));
        else
            assignment(resolver, list, start);
    }
}

// The body of an `if` or a loop is a block of its own even without braces, so that no name is
// visible where its declaration may not have run.
static void block(Resolver *resolver, List *list) {
    parser_enter(resolver->parser);
    scope_open(&resolver->scope);
    if (resolver->parser->token.kind == TOKEN_LEFT_BRACE)
        braces(resolver, list);
    else
        statement(resolver, list);
    scope_close(&resolver->scope);
    parser_leave(resolver->parser);
}

static void loop_body(Resolver *resolver, Statement *loop) {
    resolver->loop_depth++;
    block(resolver, &(List){&loop->body});
    resolver->loop_depth--;
}

static void if_statement(Resolver *resolver, Statement *choice) {
    Parser *parser = resolver->parser;
    for (Arm **end = &choice->arms;; end = &(*end)->next) {
        Arm *arm = *end = ARENA_NEW(resolver->program->arena, Arm, 1);
        if (parser_accept(parser, TOKEN_IF))
            arm->condition = condition(resolver);
        block(resolver, &(List){&arm->body});
        if (!arm->condition || !parser_accept(parser, TOKEN_ELSE))
            return;
    }
}

// After `for (let NAME in`.
static void for_in(Resolver *resolver, Statement *loop, Token name) {
    Parser *parser = resolver->parser;
    if (parser->token.kind != TOKEN_NAME)
        parser_unexpected(parser, "a call of a generator");
    loop->value = keep(resolver, resolve_generator_call(resolver, parser_primary(parser)));
    parser_expect(parser, TOKEN_RIGHT_PAREN);
    loop->local = declare_local(resolver, name);

    const Use *enclosing = resolver->generator_loop;
    resolver->generator_loop = resolver->current->last_use;
    loop_body(resolver, loop);
    resolver->generator_loop = enclosing;
}

// After the first of its three clauses.
static void for_steps(Resolver *resolver, Statement *loop) {
    Parser *parser = resolver->parser;
    parser_expect(parser, TOKEN_SEMICOLON);
    if (parser->token.kind != TOKEN_SEMICOLON)
        loop->value = keep(resolver, expression(resolver));
    parser_expect(parser, TOKEN_SEMICOLON);
    scope_open(&resolver->scope);
    if (parser->token.kind != TOKEN_RIGHT_PAREN)
        simple(resolver, &(List){&loop->step});
    scope_close(&resolver->scope);
    parser_expect(parser, TOKEN_RIGHT_PAREN);
    loop_body(resolver, loop);
}

static void for_statement(Resolver *resolver, List *list) {
    Parser *parser = resolver->parser;
    uint32_t position = parser_next(parser).position;
    parser_expect(parser, TOKEN_LEFT_PAREN);
    scope_open(&resolver->scope);
    bool declares = parser_accept(parser, TOKEN_LET);
    Token name = declares ? parser_expect(parser, TOKEN_NAME) : parser->token;
    if (declares && parser_accept_text(parser, "in")) {
        for_in(resolver, append(resolver, list, STATEMENT_FOR_IN, position), name);
    } else {
        if (declares)
            initialiser(resolver, list, name);
        else if (parser->token.kind != TOKEN_SEMICOLON)
            simple(resolver, list);
        for_steps(resolver, append(resolver, list, STATEMENT_WHILE, position));
    }
    scope_close(&resolver->scope);
}

static void while_statement(Resolver *resolver, Statement *loop) {
    parser_next(resolver->parser);
    loop->value = condition(resolver);
    loop_body(resolver, loop);
}

static void do_statement(Resolver *resolver, Statement *loop) {
    parser_next(resolver->parser);
    loop_body(resolver, loop);
    parser_expect(resolver->parser, TOKEN_WHILE);
    loop->value = condition(resolver);
}

static void jump_statement(Resolver *resolver, List *list, StatementKind kind) {
    Token word = parser_next(resolver->parser);
    if (resolver->loop_depth == 0)
        parser_fail(resolver->parser, word.position, "'%.*s' is not in a loop", TOKEN_TEXT(word));
    append(resolver, list, kind, word.position);
}

static void return_statement(Resolver *resolver, Statement *exit) {
    Parser *parser = resolver->parser;
    parser_next(parser);
    if (parser->token.kind == TOKEN_SEMICOLON || parser->token.kind == TOKEN_RIGHT_BRACE)
        return;
    if (resolver->current->function->is_generator)
        parser_fail(parser, parser->token.position, "a generator's 'return' takes no value");
    exit->value = keep(resolver, expression(resolver));
}

static void yield_statement(Resolver *resolver, Statement *yield) {
    parser_next(resolver->parser);
    if (!resolver->current->function->is_generator)
        parser_fail(resolver->parser, yield->position,
                    "'yield' belongs in a generator, which is declared with 'gen'");
    yield->value = keep(resolver, expression(resolver));
}

// In the scope that is open.
static void braces(Resolver *resolver, List *list) {
    Parser *parser = resolver->parser;
    parser_expect(parser, TOKEN_LEFT_BRACE);
    while (parser->token.kind != TOKEN_RIGHT_BRACE && parser->token.kind != TOKEN_END)
        statement(resolver, list);
    parser_expect(parser, TOKEN_RIGHT_BRACE);
}

static void statement(Resolver *resolver, List *list) {
    Parser *parser = resolver->parser;
    uint32_t at = parser->token.position;
    switch (parser->token.kind) {
    case TOKEN_LEFT_BRACE: block(resolver, list); return;
    case TOKEN_IF: if_statement(resolver, append(resolver, list, STATEMENT_IF, at)); return;
    case TOKEN_WHILE:
        while_statement(resolver, append(resolver, list, STATEMENT_WHILE, at));
        return;
    case TOKEN_FOR: for_statement(resolver, list); return;
    case TOKEN_CONST: resolve_const(resolver); return;
    case TOKEN_DO: do_statement(resolver, append(resolver, list, STATEMENT_DO, at)); break;
    case TOKEN_BREAK: jump_statement(resolver, list, STATEMENT_BREAK); break;
    case TOKEN_CONTINUE: jump_statement(resolver, list, STATEMENT_CONTINUE); break;
    case TOKEN_RETURN:
        return_statement(resolver, append(resolver, list, STATEMENT_RETURN, at));
        break;
    case TOKEN_YIELD: yield_statement(resolver, append(resolver, list, STATEMENT_YIELD, at)); break;
    case TOKEN_SEMICOLON: break;
    default: simple(resolver, list); break;
    }
    parser_expect(parser, TOKEN_SEMICOLON);
}

bool resolve_body(Resolver *resolver, Definition *definition, GError **error) {
    Function *function = definition->function;
    const Sources *sources = resolver->program->module.sources;
    const Source *source = sources_locate(sources, definition->body_position).source;
    Parser parser;
    parser_start(&parser, sources, source, definition->body_position - source->base, source->size,
                 arena_new());
    parser.hint = hint_for_token;
    resolver->parser = &parser;
    resolver->current = definition;

    scope_open(&resolver->scope);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        declare_local(resolver, definition->parameters[i]);
    braces(resolver, &(List){&function->body});
    scope_close(&resolver->scope);

    definition->depth = parser.deepest + 1;
    resolver->parser = NULL;
    arena_free(parser.arena);
    return parser_finish(&parser, error);
}
