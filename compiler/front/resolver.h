// What the front end's parts share while they build a Program.
//
// A body may use any top-level name, so there are two passes. The first reads the declarations and
// skips each body; the second parses and resolves the bodies.
#pragma once

#include "compiler/front/scope.h"

#define NOT_AN_ARRAY "is not an array; to use an address, call load8(), store32() and their kin"

// A call, or a loop over a generator.
typedef struct Use {
    Definition *callee;
    uint32_t position;
    const struct Use *enclosing; // the innermost loop over a generator around it
    uint32_t depth;              // of its generator and the enclosing ones, once expanded
    struct Use *next;
} Use;

// A function, with what only the front end needs to know of it.
struct Definition {
    Function *function;
    Token *parameters;
    uint32_t body_position;
    Use *uses, *last_use;
    bool reads_input;
    enum { UNMEASURED, MEASURING, MEASURED } progress;
    uint32_t depth, tokens; // of its body; once it is measured, with its generators expanded
};

typedef struct {
    Program *program;
    Parser *parser;
    Scope scope;
    GPtrArray *definitions, *statics;
    GHashTable *files_read;
    bool in_constant;

    // Where the second pass is.
    Definition *current;
    const Use *generator_loop;
    unsigned loop_depth;
} Resolver;

// declarations.c: the first pass, over a file and its imports.
bool resolve_file(Resolver *resolver, const Source *source, GError **error);
void resolve_const(Resolver *resolver);

// statics.c
void resolve_static(Resolver *resolver);
bool resolve_image(Resolver *resolver, GError **error); // once all are laid out

// statements.c: the second pass.
bool resolve_body(Resolver *resolver, Definition *definition, GError **error);

// expressions.c. After an error each gives a harmless stand-in.
Expr resolve_expression(Resolver *resolver, Syntax *syntax);
Expr resolve_generator_call(Resolver *resolver, const Syntax *call);
Expr resolve_address(Resolver *resolver, const Symbol *symbol, const Syntax *place);
const Symbol *resolve_name(Resolver *resolver, const Token *name); // NULL after an error
Expr resolve_constant(Resolver *resolver);                         // parses it too

// hints.c: advice for those who write C, or another language, out of habit; NULL if there is none.
const char *hint_for_name(const Token *name); // one that is not declared
const char *hint_for_token(const Parser *parser);

// uses.c: checks how generators nest, and finds what main can reach.
bool resolve_uses(Resolver *resolver, Definition *entry, GError **error);
