// What each name means at a point in the program.
#pragma once

#include "compiler/front/ast.h"
#include "compiler/front/parser.h"

typedef struct Definition Definition;

typedef enum {
    SYMBOL_CONSTANT,
    SYMBOL_LOCAL,
    SYMBOL_SCALAR,
    SYMBOL_ARRAY,
    SYMBOL_FUNCTION,
    SYMBOL_OPERATION,
    SYMBOL_HEAP,
    SYMBOL_LENGTHOF,
} SymbolKind;

typedef struct Symbol {
    Token name; // that of a built-in has no position
    SymbolKind kind;
    bool is_negative; // of a constant, as of an Expr
    unsigned block;   // how many blocks enclose it
    struct Symbol *shadowed, *older;
    union {
        Value number; // a constant's value, or a local's number
        const Static *storage;
        Definition *definition;
    };
} Symbol;

typedef struct {
    Arena *arena;
    GHashTable *visible; // a set of Symbol, by name
    Symbol *newest;
    unsigned block;
} Scope;

// Starts at the top level, with the built-in names declared.
void scope_init(Scope *scope);
void scope_clear(Scope *scope);

void scope_open(Scope *scope);
void scope_close(Scope *scope);

// A clash is the parser's error; the result can be filled in either way.
Symbol *scope_declare(Scope *scope, Parser *parser, Token name, SymbolKind kind);
const Symbol *scope_find(const Scope *scope, const Token *name);
