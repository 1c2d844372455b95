// Reads the top level of a file: imports, constants, statics, and the heads of functions.
#include "compiler/front/resolver.h"
#include "support/limits.h"

#include <string.h>
#include <sys/stat.h>

// Goes by the file itself, however its path is spelt.
static bool is_first_mention(Resolver *resolver, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    char *key = g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return g_hash_table_add(resolver->files_read, key);
}

static char *import_path(const char *importer, const char *path) {
    const char *slash = strrchr(importer, '/');
    if (!slash || g_path_is_absolute(path))
        return g_strdup(path);
    return g_strdup_printf("%.*s/%s", (int)(slash - importer), importer, path);
}

static void import(Resolver *resolver) {
    Parser *parser = resolver->parser;
    parser_next(parser);
    Token string = parser_expect(parser, TOKEN_STRING);
    parser_expect(parser, TOKEN_SEMICOLON);
    g_autoptr(GString) written = token_string(&string);
    if (written->len == 0 || strlen(written->str) != written->len)
        parser_fail(parser, string.position, "this is not a file's name");
    g_autofree char *path = import_path(parser->lexer.source->name, written->str);

    parser_enter(parser);
    if (!parser->error && is_first_mention(resolver, path)) {
        g_autoptr(GError) error = NULL;
        const Source *source = sources_load(resolver->program->module.sources, path, &error);
        if (!source)
            parser_fail(parser, string.position, "%s", error->message);
        else if (!resolve_file(resolver, source, &error))
            parser_take_error(parser, g_steal_pointer(&error));
    }
    parser_leave(parser);
}

void resolve_const(Resolver *resolver) {
    Parser *parser = resolver->parser;
    parser_next(parser);
    Token name = parser_expect(parser, TOKEN_NAME);
    parser_expect(parser, TOKEN_ASSIGN);
    Expr value = resolve_constant(resolver);
    Symbol *symbol = scope_declare(&resolver->scope, parser, name, SYMBOL_CONSTANT);
    symbol->number = value.number;
    symbol->is_negative = value.is_negative;
    parser_expect(parser, TOKEN_SEMICOLON);
}

static void parameters(Resolver *resolver, Definition *definition) {
    Parser *parser = resolver->parser;
    parser_expect(parser, TOKEN_LEFT_PAREN);
    if (parser_accept(parser, TOKEN_RIGHT_PAREN))
        return;
    Token names[LIMIT_PARAMETERS];
    uint32_t count = 0;
    do {
        if (count == LIMIT_PARAMETERS)
            parser_fail(parser, parser->token.position, "too many parameters: the limit is %d",
                        LIMIT_PARAMETERS);
        else
            names[count++] = parser_expect(parser, TOKEN_NAME);
    } while (parser_accept(parser, TOKEN_COMMA));
    parser_expect(parser, TOKEN_RIGHT_PAREN);
    definition->function->parameter_count = count;
    definition->parameters = ARENA_NEW(resolver->scope.arena, Token, count);
    memcpy(definition->parameters, names, count * sizeof *names);
}

static bool opens_function(const Parser *parser) {
    return (parser->token.kind == TOKEN_FN || parser->token.kind == TOKEN_GEN) &&
           parser_peek_second(parser).kind == TOKEN_NAME;
}

static void skip_body(Parser *parser, Definition *definition) {
    if (parser->token.kind == TOKEN_SEMICOLON)
        parser_fail(parser, parser->token.position,
                    "there are no prototypes: a body sees every function, wherever it stands");
    definition->body_position = parser_expect(parser, TOKEN_LEFT_BRACE).position;
    for (uint32_t open = 1; open > 0; definition->tokens++) {
        TokenKind kind = parser->token.kind;
        if (kind == TOKEN_END || opens_function(parser)) {
            g_autofree char *wanted =
                g_strdup_printf("'}' to close '%.60s'", definition->function->name);
            parser_unexpected(parser, wanted);
            return;
        }
        open += (kind == TOKEN_LEFT_BRACE) - (kind == TOKEN_RIGHT_BRACE);
        parser_next(parser);
    }
    definition->function->end_position = parser->previous.position;
}

// Not inlined, so that its list of names takes no stack while imports nest.
G_GNUC_NO_INLINE static void function(Resolver *resolver) {
    Parser *parser = resolver->parser;
    Arena *arena = resolver->program->arena;
    Function *function = ARENA_NEW(arena, Function, 1);
    function->is_generator = parser_next(parser).kind == TOKEN_GEN;
    Token name = parser_expect(parser, TOKEN_NAME);
    function->name = arena_copy_text(arena, name.text, name.length);
    function->position = name.position;
    function->id = resolver->definitions->len;

    Definition *definition = ARENA_NEW(resolver->scope.arena, Definition, 1);
    definition->function = function;
    g_ptr_array_add(resolver->definitions, definition);
    scope_declare(&resolver->scope, parser, name, SYMBOL_FUNCTION)->definition = definition;
    parameters(resolver, definition);
    skip_body(parser, definition);
}

static void declaration(Resolver *resolver) {
    switch (resolver->parser->token.kind) {
    case TOKEN_IMPORT: import(resolver); break;
    case TOKEN_CONST: resolve_const(resolver); break;
    case TOKEN_U8:
    case TOKEN_U16:
    case TOKEN_U32: resolve_static(resolver); break;
    case TOKEN_FN:
    case TOKEN_GEN: function(resolver); break;
    default: parser_unexpected(resolver->parser, "fn, gen, const, import, u8, u16 or u32"); break;
    }
}

bool resolve_file(Resolver *resolver, const Source *source, GError **error) {
    Parser *importer = resolver->parser;
    if (!importer)
        is_first_mention(resolver, source->name);
    Parser parser;
    parser_start(&parser, resolver->program->module.sources, source, 0, source->size, arena_new());
    parser.hint = hint_for_token;
    parser.depth = importer ? importer->depth : 0;
    resolver->parser = &parser;
    while (parser.token.kind != TOKEN_END)
        declaration(resolver);
    resolver->parser = importer;
    arena_free(parser.arena);
    return parser_finish(&parser, error);
}
