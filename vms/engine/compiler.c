#include "vms/engine/compiler.h"

#include "support/error.h"
#include "vms/engine/layouts.h"
#include "vms/interpreter/interpreter.h"

static bool is_pinned(const Engine *engine) {
    return *engine->settings.compiler.text != '\0';
}

static bool is_allowed(const Engine *engine, const HostCompiler *compiler, GError **error) {
    if (is_pinned(engine) && !g_str_equal(compiler->identity.text, engine->settings.compiler.text))
        return FAIL(error, "the C compiler changed during the run; it is now %s",
                    compiler->version);
    return vm_check_compiler(compiler, engine->dispatch, error);
}

bool engine_compiler_find(Engine *engine, const char *name, GError **error) {
    engine->names_compiler = name != NULL;
    g_autoptr(GError) cause = NULL;
    engine->compiler = host_compiler_find(name, &cause);
    if (engine->compiler && is_allowed(engine, engine->compiler, &cause))
        return true;
    engine->compiler = name ? NULL : host_compiler_recorded();
    if (engine->compiler && is_allowed(engine, engine->compiler, NULL))
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

// Whether the first `layouts` of its VM are there, and whole. A compiler with no path builds none.
static bool has_built(const HostCompiler *compiler, const Engine *engine, unsigned layouts) {
    HostCompiler absent = *compiler;
    absent.path = NULL;
    Engine trial = *engine;
    trial.compiler = &absent;
    return engine->interpreter && interpreter_build_first(&trial, layouts, NULL);
}

void engine_compiler_prefer_prebuilt(Engine *engine) {
    const HostCompiler *recorded =
        engine->names_compiler || is_pinned(engine) ? NULL : host_compiler_recorded();
    if (recorded && recorded != engine->compiler && !has_built(engine->compiler, engine, 1) &&
        has_built(recorded, engine, 1))
        engine->compiler = recorded;
}

static bool takes_default(const Engine *engine) {
    return engine->compiler && !engine->names_compiler;
}

static bool use_default(Engine *engine, GError **error) {
    const HostCompiler *compiler = host_compiler_find(NULL, error);
    if (!compiler || !vm_check_compiler(compiler, engine->dispatch, error))
        return false;
    engine->compiler = compiler;
    return true;
}

// Whether they have one compiler already, and it will give them every layout.
static bool agree(const GPtrArray *engines) {
    const HostCompiler *shared = NULL;
    for (unsigned i = 0; i < engines->len; i++) {
        const Engine *engine = engines->pdata[i];
        if (!takes_default(engine))
            continue;
        shared = shared ? shared : engine->compiler;
        if (engine->compiler != shared ||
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
        if (engine->compiler)
            engine->settings.compiler = engine->compiler->identity;
    }
    return true;
}
