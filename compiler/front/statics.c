// Lays out the statics, and makes memory's initial image.
#include "compiler/front/resolver.h"
#include "compiler/front/warnings.h"

#include <string.h>

// heap() rounds the end of the statics up to 16, and must still be an address.
static const uint64_t statics_limit = ((uint64_t)1 << 32) - 16;

static void append_element(Resolver *resolver, GString *bytes, Static *storage) {
    Expr element = resolve_constant(resolver);
    warnings_check_stored(resolver->program->warnings, storage, &element);
    storage->has_negative |= element.is_negative;
    uint32_t value = GUINT32_TO_LE(element.number);
    g_string_append_len(bytes, (const char *)&value, storage->width);
}

static GString *array_values(Resolver *resolver, Static *storage, uint64_t length) {
    Parser *parser = resolver->parser;
    const Token first = parser->token;
    GString *bytes = token_string(&first);
    if (parser_accept(parser, TOKEN_STRING)) {
        if (storage->width != 1)
            parser_fail(parser, first.position, "a string can only initialise a u8 array");
        if (bytes->len > length)
            parser_fail(parser, first.position, "the string has %zu bytes, but the array only %u",
                        bytes->len, (uint32_t)length);
        warnings_check_string(resolver->program->warnings, first.position, first.text,
                              first.length);
        storage->is_unterminated =
            strlen(bytes->str) == bytes->len && (length == bytes->len || length == UINT64_MAX);
        return bytes;
    }
    parser_expect(parser, TOKEN_LEFT_BRACE);
    do {
        if (bytes->len / storage->width == length)
            parser_fail(parser, parser->token.position,
                        "more initial values than the array's %u elements", (uint32_t)length);
        append_element(resolver, bytes, storage);
    } while (parser_accept(parser, TOKEN_COMMA) && parser->token.kind != TOKEN_RIGHT_BRACE);
    parser_expect(parser, TOKEN_RIGHT_BRACE);
    return bytes;
}

// After `NAME [`. Sets the length, and gives the initial bytes.
static GString *array(Resolver *resolver, Static *storage) {
    Parser *parser = resolver->parser;
    bool has_length = parser->token.kind != TOKEN_RIGHT_BRACKET;
    uint64_t length = has_length ? resolve_constant(resolver).number : UINT64_MAX;
    parser_expect(parser, TOKEN_RIGHT_BRACKET);
    bool has_values = parser_accept(parser, TOKEN_ASSIGN);
    if (!has_length && !has_values)
        parser_fail(parser, storage->position, "an array needs a length or initial values");
    GString *bytes = has_values ? array_values(resolver, storage, length) : g_string_new("");
    storage->length = has_length ? length : bytes->len / storage->width;
    return bytes;
}

static GString *scalar(Resolver *resolver, Static *storage) {
    Parser *parser = resolver->parser;
    if (parser->token.kind == TOKEN_LEFT_PAREN)
        parser_fail(parser, storage->position, "a function starts with 'fn', and has no type");
    if (storage->width != 4)
        parser_fail(parser, storage->position, "only an array can be u8 or u16; a scalar is u32");
    storage->length = 1;
    GString *bytes = g_string_new("");
    if (parser_accept(parser, TOKEN_ASSIGN))
        append_element(resolver, bytes, storage);
    return bytes;
}

static void place(Resolver *resolver, Static *storage) {
    uint64_t address = (resolver->program->statics_size + 3) & ~(uint64_t)3;
    uint64_t end = address + (uint64_t)storage->length * storage->width;
    if (end > statics_limit)
        parser_fail(resolver->parser, storage->position,
                    "the statics do not fit in the largest memory, which is 4 GiB");
    storage->address = address;
    storage->index = resolver->statics->len;
    resolver->program->statics_size = end;
    g_ptr_array_add(resolver->statics, storage);
}

void resolve_static(Resolver *resolver) {
    Parser *parser = resolver->parser;
    Arena *arena = resolver->program->arena;
    TokenKind type = parser_next(parser).kind;
    Token name = parser_expect(parser, TOKEN_NAME);
    Static *storage = ARENA_NEW(arena, Static, 1);
    storage->position = name.position;
    storage->width = type == TOKEN_U8 ? 1 : type == TOKEN_U16 ? 2 : 4;

    bool is_array = parser_accept(parser, TOKEN_LEFT_BRACKET);
    g_autoptr(GString) bytes = is_array ? array(resolver, storage) : scalar(resolver, storage);
    storage->initial = (const uint8_t *)arena_copy_text(arena, bytes->str, bytes->len);
    storage->initial_size = bytes->len;
    place(resolver, storage);
    scope_declare(&resolver->scope, parser, name, is_array ? SYMBOL_ARRAY : SYMBOL_SCALAR)
        ->storage = storage;
    parser_expect(parser, TOKEN_SEMICOLON);
}

bool resolve_image(Resolver *resolver, GError **error) {
    Program *program = resolver->program;
    uint32_t last_position = 0;
    for (uint32_t i = 0; i < program->static_count; i++) {
        const Static *storage = program->statics[i];
        if (storage->initial_size > 0) {
            program->module.image_size = (size_t)storage->address + storage->initial_size;
            last_position = storage->position;
        }
    }
    // A few lines can ask for gigabytes. Untouched pages cost nothing, but may still be refused.
    program->module.image = g_try_malloc0(program->module.image_size + 1);
    if (!program->module.image)
        return sources_fail(program->module.sources, last_position, error,
                            "the statics up to here need %zu bytes, which this host will not give",
                            program->module.image_size);
    for (uint32_t i = 0; i < program->static_count; i++) {
        const Static *storage = program->statics[i];
        if (storage->initial_size > 0)
            memcpy(program->module.image + storage->address, storage->initial,
                   storage->initial_size);
    }
    return true;
}
