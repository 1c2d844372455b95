#include "vms/engine/compiler.h"

#include "support/error.h"
#include "vms/engine/layouts.h"

static bool is_pinned(const Engine *engine) {
    return *engine->settings.compiler.text != '\0';
}

static bool is_allowed(const Engine *engine, const HostCompiler *compiler, GError **error) {
    if (is_pinned(engine) && !g_str_equal(compiler->identity.text, engine->settings.compiler.text))
        return FAIL(error, "the C compiler changed during the run; it is now %s",
                    compiler->version);
    return dispatch_check_compiler(engine->options.vm.dispatch, compiler, error);
}

bool engine_compiler_find(Engine *engine, GError **error) {
    if (!(engine->kind->choices & 1U << CHOICE_COMPILER))
        return true;
    const char *word = engine_choice(engine, CHOICE_COMPILER);
    const char *name = word ? strchr(word, '=') + 1 : NULL;
    const HostCompiler **compiler = &engine->options.vm.compiler;
    g_autoptr(GError) cause = NULL;
    *compiler = host_compiler_find(name, &cause);
    if (*compiler && is_allowed(engine, *compiler, &cause))
        return true;
    *compiler = name ? NULL : host_compiler_recorded();
    if (*compiler && is_allowed(engine, *compiler, NULL))
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

// Whether the first `layouts` of its VM are there, and whole. A compiler with no path builds none.
static bool has_built(const HostCompiler *compiler, const Engine *engine, unsigned layouts) {
    HostCompiler absent = *compiler;
    absent.path = NULL;
    Engine trial = *engine;
    trial.options.vm.compiler = &absent;
    return engine->kind->prebuild && engine->kind->prebuild(&trial, layouts, NULL);
}

void engine_compiler_prefer_prebuilt(Engine *engine) {
    bool is_free = engine->kind->prebuild && !engine->options.names_compiler && !is_pinned(engine);
    const HostCompiler *recorded = is_free ? host_compiler_recorded() : NULL;
    if (recorded && recorded != engine->options.vm.compiler &&
        !has_built(engine->options.vm.compiler, engine, 1) && has_built(recorded, engine, 1))
        engine->options.vm.compiler = recorded;
}

static bool takes_default(const Engine *engine) {
    return engine->options.vm.compiler && !engine->options.names_compiler;
}

static bool use_default(Engine *engine, GError **error) {
    const HostCompiler *compiler = host_compiler_find(NULL, error);
    if (!compiler || !dispatch_check_compiler(engine->options.vm.dispatch, compiler, error))
        return false;
    engine->options.vm.compiler = compiler;
    return true;
}

// Whether they have one compiler already, and it will give them every layout.
static bool agree(const GPtrArray *engines) {
    const HostCompiler *shared = NULL;
    for (unsigned i = 0; i < engines->len; i++) {
        const Engine *engine = engines->pdata[i];
        if (!takes_default(engine))
            continue;
        shared = shared ? shared : engine->options.vm.compiler;
        if (engine->options.vm.compiler != shared ||
            (!shared->path && !has_built(shared, engine, layouts_count(engine))))
            return false;
    }
    return true;
}

bool engine_compiler_share(const GPtrArray *engines, GError **error) {
    bool is_shared = agree(engines);
    for (unsigned i = 0; i < engines->len; i++) {
        Engine *engine = engines->pdata[i];
        if (!is_shared && takes_default(engine) && !use_default(engine, error)) {
            g_prefix_error(error, "not all of these engines were built in advance, and one C "
                                  "compiler must build them all: ");
            return false;
        }
        if (engine->options.vm.compiler)
            engine->settings.compiler = engine->options.vm.compiler->identity;
    }
    return true;
}

// The engine may have opened with an older compiler's VM, which this is the way to renew.
bool engine_prebuild(const Engine *engine, GError **error) {
    Engine current = *engine;
    if (takes_default(engine) &&
        !(use_default(&current, error) && host_compiler_record(current.options.vm.compiler, error)))
        return false;
    return engine->kind->prebuild(&current, layouts_count(engine), error);
}
