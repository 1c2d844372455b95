// Follows the uses of functions and generators through the whole program.
//
// Each loop over a generator is compiled with a copy of the generator's body, so n short generators
// can stand for 2^n of code. The limits here hold for the program with all copies made.
#include "compiler/front/resolver.h"
#include "support/limits.h"

typedef struct {
    const Sources *sources;
    uint64_t added_tokens;
    GError **error;
} Expansion;

static bool refuse_depth(const Expansion *expansion, const Use *use) {
    return sources_fail(expansion->sources, use->position, expansion->error,
                        "with its generators expanded, this nests more than %d levels deep",
                        LIMIT_NESTING);
}

static bool measure(Expansion *expansion, Definition *definition, unsigned level);

static bool expand(Expansion *expansion, Definition *definition, Use *use, unsigned level) {
    Definition *generator = use->callee;
    if (generator->progress == MEASURING)
        return sources_fail(expansion->sources, use->position, expansion->error,
                            "generator '%.60s' loops over itself%s", generator->function->name,
                            generator == definition ? "" : ", through other generators");
    if (level > LIMIT_NESTING)
        return refuse_depth(expansion, use);
    if (!measure(expansion, generator, level + 1))
        return false;

    // The loop's body runs inside the generator's yield.
    use->depth = generator->depth + (use->enclosing ? use->enclosing->depth : 0);
    if (definition->depth + use->depth > LIMIT_NESTING)
        return refuse_depth(expansion, use);
    definition->tokens += generator->tokens;
    if (!definition->function->is_generator)
        expansion->added_tokens += generator->tokens;
    if (expansion->added_tokens > LIMIT_EXPANSION ||
        (definition->function->is_generator && definition->tokens > LIMIT_EXPANSION))
        return sources_fail(expansion->sources, use->position, expansion->error,
                            "each loop holds a copy of its generator, and the copies pass the "
                            "limit of %d tokens",
                            LIMIT_EXPANSION);
    return true;
}

static bool measure(Expansion *expansion, Definition *definition, unsigned level) {
    if (definition->progress == MEASURED)
        return true;
    definition->progress = MEASURING;
    uint32_t deepest = 0;
    for (Use *use = definition->uses; use; use = use->next) {
        if (use->callee->function->is_generator && !expand(expansion, definition, use, level))
            return false;
        deepest = MAX(deepest, use->depth);
    }
    definition->depth += deepest;
    definition->progress = MEASURED;
    return true;
}

static void mark_reachable(Program *program, Definition *entry) {
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    entry->function->is_reachable = true;
    g_ptr_array_add(reached, entry);
    for (guint i = 0; i < reached->len; i++) {
        const Definition *definition = reached->pdata[i];
        program->module.reads_input |= definition->reads_input;
        for (const Use *use = definition->uses; use; use = use->next) {
            if (!use->callee->function->is_reachable)
                g_ptr_array_add(reached, use->callee);
            use->callee->function->is_reachable = true;
        }
    }
}

bool resolve_uses(Resolver *resolver, Definition *entry, GError **error) {
    Expansion expansion = {.sources = resolver->program->module.sources, .error = error};
    for (guint i = 0; i < resolver->definitions->len; i++)
        if (!measure(&expansion, resolver->definitions->pdata[i], 0))
            return false;
    mark_reachable(resolver->program, entry);
    return true;
}
