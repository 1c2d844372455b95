// Infers types: builds terms in an arena, and unifies them with an occurs check and an undo trail.
#include "training.h"

typedef enum { VARIABLE, NUMBER, LIST, PAIR, FUNCTION } Tag;

typedef struct Term {
    uint8_t tag, arity;
    struct Term *binding, *parts[2];
} Term;

typedef struct {
    Term terms[512], *trail[16], *variables[6];
    int used, bound;
} Arena;

static Term *add_term(Arena *arena, Tag tag) {
    Term *term = &arena->terms[arena->used++];
    *term = (Term){.tag = tag, .arity = tag >= PAIR ? 2 : tag == LIST};
    return term;
}

static Term *invent(Arena *arena, int depth, unsigned shape) {
    if (depth == 0 || shape % 7 == 0)
        return shape % 5 ? arena->variables[shape / 8 % 6] : add_term(arena, NUMBER);
    Term *term = add_term(arena, LIST + depth % 3);
    for (int i = 0; i < term->arity; i++)
        term->parts[i] = invent(arena, depth - 1, shape / 3 + 1237 * i);
    return term;
}

static Term *resolve(Term *term) {
    while (term->binding)
        term = term->binding;
    return term;
}

static bool occurs(const Term *variable, Term *term) {
    term = resolve(term);
    for (int i = 0; i < term->arity; i++)
        if (occurs(variable, term->parts[i]))
            return true;
    return term == variable;
}

static bool unify(Arena *arena, Term *a, Term *b) {
    a = resolve(a);
    b = resolve(b);
    if (a == b)
        return true;
    if (a->tag != VARIABLE && b->tag == VARIABLE)
        return unify(arena, b, a);
    if (a->tag == VARIABLE) {
        if (occurs(a, b))
            return false;
        a->binding = b;
        arena->trail[arena->bound++] = a;
        return true;
    }
    bool agree = a->tag == b->tag;
    for (int i = 0; agree && i < a->arity; i++)
        agree = unify(arena, a->parts[i], b->parts[i]);
    return agree;
}

int main(void) {
    static Arena arena;
    for (int round = 0; round < 45; round++) {
        Term *types[10];
        arena.used = 0;
        for (int i = 0; i < COUNT_OF(arena.variables); i++)
            arena.variables[i] = add_term(&arena, VARIABLE);
        for (int i = 0; i < COUNT_OF(types); i++)
            types[i] = invent(&arena, 4, random_below(1 << 20));
        for (int i = 0; i < COUNT_OF(types); i++)
            for (int k = 0; k < i; k++) {
                note(unify(&arena, types[i], types[k]) ? arena.bound : -1);
                while (arena.bound)
                    arena.trail[--arena.bound]->binding = NULL;
            }
    }
    return finish();
}
