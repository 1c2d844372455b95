#include "compiler/front/scope.h"

#include <string.h>

// A Symbol starts with its name, so a bare Token serves as a key.
static guint hash_name(const void *key) {
    const Token *name = key;
    guint hash = 2166136261U; // FNV-1a
    for (uint32_t i = 0; i < name->length; i++)
        hash = (hash ^ (uint8_t)name->text[i]) * 16777619U;
    return hash;
}

static gboolean same_name(const void *first, const void *second) {
    const Token *a = first;
    const Token *b = second;
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

static Symbol *add(Scope *scope, Token name, SymbolKind kind) {
    Symbol *symbol = ARENA_NEW(scope->arena, Symbol, 1);
    *symbol = (Symbol){.name = name, .kind = kind, .block = scope->block, .older = scope->newest};
    symbol->shadowed = g_hash_table_lookup(scope->visible, &name);
    g_hash_table_add(scope->visible, symbol);
    scope->newest = symbol;
    return symbol;
}

static Symbol *add_built_in(Scope *scope, const char *name, SymbolKind kind) {
    return add(scope, (Token){.kind = TOKEN_NAME, .text = name, .length = strlen(name)}, kind);
}

void scope_init(Scope *scope) {
    *scope = (Scope){.arena = arena_new(), .visible = g_hash_table_new(hash_name, same_name)};
    for (Op op = 0; op < OP_COUNT; op++)
        if (op_table[op].short_name && !op_table[op].symbol)
            add_built_in(scope, op_name(op), SYMBOL_OPERATION);
    add_built_in(scope, "heap", SYMBOL_HEAP);
    add_built_in(scope, "lengthof", SYMBOL_LENGTHOF);
}

void scope_clear(Scope *scope) {
    g_hash_table_unref(scope->visible);
    arena_free(scope->arena);
}

void scope_open(Scope *scope) {
    scope->block++;
}

void scope_close(Scope *scope) {
    for (; scope->newest->block == scope->block; scope->newest = scope->newest->older) {
        if (scope->newest->shadowed)
            g_hash_table_add(scope->visible, scope->newest->shadowed);
        else
            g_hash_table_remove(scope->visible, scope->newest);
    }
    scope->block--;
}

Symbol *scope_declare(Scope *scope, Parser *parser, Token name, SymbolKind kind) {
    Symbol *symbol = add(scope, name, kind);
    const Symbol *other = symbol->shadowed;
    if (other && other->name.position == 0) {
        parser_fail(parser, name.position, "'%.*s' is built in, and cannot be declared again",
                    TOKEN_TEXT(name));
    } else if (other && other->block == scope->block) {
        Location first = sources_locate(parser->lexer.sources, other->name.position);
        parser_fail(parser, name.position, "'%.*s' is already declared, at %s:%u:%u",
                    TOKEN_TEXT(name), first.source->name, first.line,
                    sources_column(parser->lexer.sources, other->name.position));
    }
    return symbol;
}

const Symbol *scope_find(const Scope *scope, const Token *name) {
    if (name->kind != TOKEN_OPERATION)
        return g_hash_table_lookup(scope->visible, name);
    Symbol *symbol = ARENA_NEW(scope->arena, Symbol, 1);
    *symbol = (Symbol){.name = *name, .kind = SYMBOL_OPERATION};
    return symbol;
}
