#include "compiler/front/front.h"

#include "compiler/front/resolver.h"
#include "compiler/front/warnings.h"

#include <inttypes.h>
#include <string.h>

static Definition *find_main(const Resolver *resolver, const Source *source, GError **error) {
    const Sources *sources = resolver->program->module.sources;
    const Symbol *symbol = scope_find(&resolver->scope, &(Token){.text = "main", .length = 4});
    if (!symbol) {
        // With such line ends, the first // comment runs to the end of the file.
        bool cr_only = source->line_starts->len == 1 && memchr(source->text, '\r', source->size);
        sources_fail(sources, source->base, error, "the program has no 'fn main()'%s",
                     cr_only ? "; its lines end in CR alone, so save it with LF or CRLF" : "");
        return NULL;
    }
    if (symbol->kind != SYMBOL_FUNCTION || symbol->definition->function->is_generator ||
        symbol->definition->function->parameter_count > 0) {
        sources_fail(sources, symbol->name.position, error,
                     "'main' must be a function with no parameters: 'fn main()'");
        return NULL;
    }
    return symbol->definition;
}

static bool resolve_program(Resolver *resolver, const Source *source, GError **error) {
    Program *program = resolver->program;
    if (!resolve_file(resolver, source, error))
        return false;
    program->static_count = resolver->statics->len;
    program->statics = (Static **)g_ptr_array_steal(resolver->statics, NULL);

    program->function_count = resolver->definitions->len;
    program->functions = ARENA_NEW(program->arena, Function *, program->function_count);
    program->module.function_names =
        ARENA_NEW(program->arena, const char *, program->function_count + 1);
    for (uint32_t i = 0; i < program->function_count; i++) {
        Definition *definition = resolver->definitions->pdata[i];
        program->functions[i] = definition->function;
        program->module.function_names[i] = definition->function->name;
        if (!resolve_body(resolver, definition, error))
            return false;
    }

    Definition *entry = find_main(resolver, source, error);
    if (!entry)
        return false;
    program->main = entry->function;
    return resolve_uses(resolver, entry, error) && resolve_image(resolver, error);
}

static void free_program(Module *module) {
    Program *program = (Program *)module;
    arena_free(program->arena);
    sources_free(module->sources);
    g_free((void *)program->statics);
    g_free(module->image);
    g_array_unref(program->warnings);
    g_free(program);
}

// Fails at the first static that does not fit.
static bool check_memory(const Module *module, uint64_t memory_size, GError **error) {
    const Program *program = vmc_program(module);
    for (uint32_t i = 0; i < program->static_count; i++) {
        const Static *storage = program->statics[i];
        if (storage->address + (uint64_t)storage->length * storage->width > memory_size)
            return sources_fail(module->sources, storage->position, error,
                                "the statics do not fit in memory: they need %" PRIu64
                                " bytes, and it has %" PRIu64,
                                program->statics_size, memory_size);
    }
    return true;
}

static const FrontEnd vmc = {ssa_build, check_memory, warnings_find, free_program};

const Program *vmc_program(const Module *module) {
    return module->front_end == &vmc ? (const Program *)module : NULL;
}

Module *vmc_new(Sources *sources, const Source *source, GError **error) {
    Program *program = g_new(Program, 1);
    *program = (Program){.module = {.front_end = &vmc, .sources = sources},
                         .arena = arena_new(),
                         .warnings = g_array_new(false, false, sizeof(Warning))};
    g_autoptr(Module) module = &program->module;
    if (!source)
        return NULL;

    g_autoptr(GPtrArray) definitions = g_ptr_array_new();
    g_autoptr(GPtrArray) statics = g_ptr_array_new();
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Resolver resolver = {
        .program = program, .definitions = definitions, .statics = statics, .files_read = files};
    scope_init(&resolver.scope);
    bool good = resolve_program(&resolver, source, error);
    scope_clear(&resolver.scope);
    return good ? g_steal_pointer(&module) : NULL;
}

Module *vmc_load(const char *path, GError **error) {
    Sources *sources = sources_new();
    return vmc_new(sources, sources_load(sources, path, error), error);
}

Module *vmc_parse(const char *name, const char *text, size_t size, GError **error) {
    Sources *sources = sources_new();
    return vmc_new(sources, sources_add(sources, name, text, size, error), error);
}
