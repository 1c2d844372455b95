// Resolves the names in an expression's syntax, and flattens its long runs into lists.
#include "compiler/front/expr.h"
#include "compiler/front/resolver.h"

// `complaint` follows the name: "'x' is not an array".
static Expr refuse(Resolver *resolver, const Token *name, const char *complaint) {
    parser_fail(resolver->parser, name->position, "'%.*s' %s", TOKEN_TEXT(*name), complaint);
    return expr_constant(name->position, 0);
}

static Expr refuse_in_constant(Resolver *resolver, const Token *name) {
    return refuse(resolver, name,
                  "has no constant value; a constant is made of numbers, operators, earlier "
                  "constants, and the addresses and lengths of earlier arrays");
}

const Symbol *resolve_name(Resolver *resolver, const Token *name) {
    const Symbol *symbol = scope_find(&resolver->scope, name);
    if (symbol || resolver->parser->error)
        return symbol;
    const char *hint = hint_for_name(name);
    parser_fail(resolver->parser, name->position, "'%.*s' is not declared%s%s%s", TOKEN_TEXT(*name),
                resolver->current ? "" : " before this point", hint ? "; " : "", hint ? hint : "");
    return NULL;
}

Expr resolve_address(Resolver *resolver, const Symbol *symbol, const Syntax *place) {
    Arena *arena = resolver->program->arena;
    const Static *storage = symbol->storage;
    uint32_t position = place->token.position;
    Expr address = expr_constant(position, storage->address);
    if (place->kind != SYNTAX_NAME) {
        Expr offset = resolve_expression(resolver, place->left);
        if (storage->width > 1)
            offset = expr_binary(arena, position, offset, OP_I32_SHL,
                                 expr_constant(position, storage->width / 2));
        address = expr_binary(arena, position, offset, OP_I32_ADD, address);
    }
    address.storage = storage->index + 1;
    return address;
}

static Expr named_constant(const Token *name, const Symbol *symbol) {
    Expr constant = expr_constant(name->position, symbol->number);
    constant.is_negative = symbol->is_negative;
    return constant;
}

static Expr load(Resolver *resolver, const Symbol *symbol, const Syntax *place) {
    if (resolver->in_constant)
        return refuse_in_constant(resolver, &place->token);
    return expr_load(resolver->program->arena, symbol->storage->width,
                     resolve_address(resolver, symbol, place));
}

static Expr bare_name(Resolver *resolver, const Symbol *symbol, const Syntax *syntax) {
    const Token *name = &syntax->token;
    switch (symbol->kind) {
    case SYMBOL_CONSTANT: return named_constant(name, symbol);
    case SYMBOL_ARRAY: return resolve_address(resolver, symbol, syntax);
    case SYMBOL_SCALAR: return load(resolver, symbol, syntax);
    case SYMBOL_LOCAL:
        return resolver->in_constant ? refuse_in_constant(resolver, name)
                                     : expr_local(name->position, symbol->number);
    default: return refuse(resolver, name, "is a function, and can only be called");
    }
}

static bool check_arguments(Resolver *resolver, const Syntax *call, uint32_t wanted) {
    if (call->argument_count == wanted)
        return true;
    parser_fail(resolver->parser, call->token.position, "'%.*s' takes %u argument%s, not %u",
                TOKEN_TEXT(call->token), wanted, wanted == 1 ? "" : "s", call->argument_count);
    return false;
}

static Expr with_arguments(Resolver *resolver, ExprKind kind, const Syntax *call) {
    Expr expr =
        expr_new(resolver->program->arena, kind, call->token.position, call->argument_count);
    Expr *operand = expr.operands;
    for (Syntax *argument = call->arguments; argument; argument = argument->next)
        *operand++ = resolve_expression(resolver, argument);
    return expr;
}

static Expr call_function(Resolver *resolver, Definition *callee, const Syntax *call) {
    check_arguments(resolver, call, callee->function->parameter_count);
    Expr expr = with_arguments(resolver, EXPR_CALL, call);
    expr.callee = callee->function;

    Definition *caller = resolver->current;
    Use *use = ARENA_NEW(resolver->scope.arena, Use, 1);
    *use =
        (Use){.callee = callee, .position = expr.position, .enclosing = resolver->generator_loop};
    *(caller->last_use ? &caller->last_use->next : &caller->uses) = use;
    caller->last_use = use;
    return expr;
}

bool vmc_has_operation(const Spelling *spelling) {
    if (spelling->op == OP_READ || spelling->op == OP_WRITE)
        return true;
    for (unsigned i = 0; i < spelling_arity(spelling); i++)
        if (spelling->operands[i] != TYPE_I32)
            return false;
    return g_str_has_prefix(spelling->name, "i32.") && spelling->op != OP_I32_ADD_SAT_U;
}

static Expr call_operation(Resolver *resolver, const Syntax *call) {
    const Token *name = &call->token;
    Spelling spelling = {0};
    if (!spelling_find(name->text, name->length, &spelling) || !vmc_has_operation(&spelling))
        return refuse(resolver, name,
                      "is not for VMC, which has only WebAssembly's i32 operations on i32 "
                      "operands; for other types, write the program in C");
    if (!check_arguments(resolver, call, spelling_arity(&spelling)))
        return expr_constant(name->position, 0);
    Op op = spelling.op;
    Expr expr = with_arguments(resolver, EXPR_ACCESS, call);
    if (op_is(op, OP_ARITHMETIC) && op_table[op].arity == 2)
        return expr_link(resolver->program->arena, expr.operands[0],
                         (Link){op, spelling.form == SPELLING_SWAPPED, expr.position},
                         spelling.form == SPELLING_AND_ZERO ? expr_constant(expr.position, 0)
                                                            : expr.operands[1]);
    expr.op = op;
    resolver->current->reads_input |= op == OP_READ;
    return expr;
}

static Expr call_lengthof(Resolver *resolver, const Syntax *call) {
    const Symbol *array = NULL;
    if (check_arguments(resolver, call, 1) && call->arguments->kind == SYNTAX_NAME)
        array = resolve_name(resolver, &call->arguments->token);
    if (!array || array->kind != SYMBOL_ARRAY)
        return refuse(resolver, &call->token, "takes the name of an array");
    return expr_constant(call->token.position, array->storage->length);
}

static Expr call(Resolver *resolver, const Symbol *symbol, const Syntax *syntax) {
    const Token *name = &syntax->token;
    if (symbol->kind == SYMBOL_LENGTHOF)
        return call_lengthof(resolver, syntax);
    if (resolver->in_constant)
        return refuse_in_constant(resolver, name);
    switch (symbol->kind) {
    case SYMBOL_OPERATION: return call_operation(resolver, syntax);
    case SYMBOL_HEAP:
        check_arguments(resolver, syntax, 0);
        return expr_constant(name->position, (resolver->program->statics_size + 15) & ~15U);
    case SYMBOL_FUNCTION:
        if (symbol->definition->function->is_generator)
            return refuse(resolver, name, "is a generator: only 'for (let x in ...)' can call it");
        return call_function(resolver, symbol->definition, syntax);
    default: return refuse(resolver, name, "is not a function");
    }
}

Expr resolve_generator_call(Resolver *resolver, const Syntax *call) {
    const Symbol *symbol = resolve_name(resolver, &call->token);
    if (!symbol || symbol->kind != SYMBOL_FUNCTION || !symbol->definition->function->is_generator)
        return refuse(resolver, &call->token, "is not a generator, which is declared with 'gen'");
    if (call->kind != SYNTAX_CALL)
        return refuse(resolver, &call->token, "needs its arguments, in parentheses");
    return call_function(resolver, symbol->definition, call);
}

static Expr named(Resolver *resolver, const Syntax *syntax) {
    const Symbol *symbol = resolve_name(resolver, &syntax->token);
    if (!symbol)
        return expr_constant(syntax->token.position, 0);
    if (syntax->kind == SYNTAX_NAME)
        return bare_name(resolver, symbol, syntax);
    if (syntax->kind == SYNTAX_CALL)
        return call(resolver, symbol, syntax);
    if (symbol->kind != SYMBOL_ARRAY)
        return refuse(resolver, &syntax->token, NOT_AN_ARRAY);
    return load(resolver, symbol, syntax);
}

static Expr unary(Resolver *resolver, const Syntax *syntax) {
    Arena *arena = resolver->program->arena;
    uint32_t position = syntax->token.position;
    Expr operand = resolve_expression(resolver, syntax->left);
    UnaryOperator form = parser_unary_operator(syntax->token.kind);
    Expr constant = expr_constant(position, form.constant);
    Expr result = form.constant_is_first ? expr_binary(arena, position, constant, form.op, operand)
                                         : expr_binary(arena, position, operand, form.op, constant);
    result.is_negative |= syntax->token.kind == TOKEN_MINUS && result.kind != EXPR_CONSTANT;
    return result;
}

static ExprKind run_kind(const Syntax *binary) {
    TokenKind kind = binary->token.kind;
    return kind == TOKEN_AND ? EXPR_AND : kind == TOKEN_OR ? EXPR_OR : EXPR_CHAIN;
}

// The syntax leans left, so its first operand is at the bottom. Threading the operators through
// `next` on the way down lets the operands be resolved, and mistakes be met, in source order.
static Expr run(Resolver *resolver, Syntax *top) {
    Arena *arena = resolver->program->arena;
    ExprKind kind = run_kind(top);
    uint32_t count = 1;
    Syntax *first = top->left;
    Syntax *step = top;
    for (; first->kind == SYNTAX_BINARY && run_kind(first) == kind; first = first->left, count++) {
        first->next = step;
        step = first;
    }

    Expr expr = expr_new(arena, kind, step->token.position, count + 1);
    Link *links = kind == EXPR_CHAIN ? ARENA_NEW(arena, Link, count) : NULL;
    expr.links = links;
    expr.operands[0] = resolve_expression(resolver, first);
    for (uint32_t i = 0; i < count; i++, step = step->next) {
        expr.operands[i + 1] = resolve_expression(resolver, step->right);
        if (links) {
            links[i].op = parser_operator(step->token.kind, &links[i].swapped);
            links[i].position = step->token.position;
        }
    }
    return links ? expr_fold(expr, resolver->program->warnings) : expr;
}

static Expr choice(Resolver *resolver, Syntax *syntax) {
    uint32_t count = 1;
    for (const Syntax *arm = syntax; arm->kind == SYNTAX_CHOICE; arm = arm->right)
        count += 2;
    Expr expr = expr_new(resolver->program->arena, EXPR_CHOICE, syntax->token.position, count);
    Expr *operand = expr.operands;
    for (; syntax->kind == SYNTAX_CHOICE; syntax = syntax->right) {
        *operand++ = resolve_expression(resolver, syntax->condition);
        *operand++ = resolve_expression(resolver, syntax->left);
    }
    *operand = resolve_expression(resolver, syntax);
    return expr;
}

Expr resolve_expression(Resolver *resolver, Syntax *syntax) {
    switch (syntax->kind) {
    case SYNTAX_NUMBER: return expr_constant(syntax->token.position, syntax->token.number);
    case SYNTAX_UNARY: return unary(resolver, syntax);
    case SYNTAX_BINARY: return run(resolver, syntax);
    case SYNTAX_CHOICE: return choice(resolver, syntax);
    default: return named(resolver, syntax);
    }
}

Expr resolve_constant(Resolver *resolver) {
    resolver->in_constant = true;
    Expr expr = resolve_expression(resolver, parser_expression(resolver->parser));
    resolver->in_constant = false;
    uint32_t fault = 0;
    Expr value = expr.kind == EXPR_CONSTANT
                     ? expr
                     : expr_constant(expr.position, expr_evaluate(&expr, &fault));
    if (fault)
        parser_fail(resolver->parser, fault, "division by zero in a constant");
    return value;
}
