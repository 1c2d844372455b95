#include "vms/engine/engine.h"

#include "vms/engine/compiler.h"
#include "vms/engine/name.h"
#include "vms/jit/auto.h"

EngineSettings engine_default_settings(void) {
    return (EngineSettings){.languages = LANGUAGE_VMC,
                            .jit_above_cost = AUTO_JIT_ABOVE_COST,
                            .jit_inline_above_cost = AUTO_JIT_INLINE_ABOVE_COST,
                            .jit_optimize_above_cost = AUTO_JIT_OPTIMIZE_ABOVE_COST};
}

Engine *engine_new(const char *name, const EngineSettings *settings, GError **error) {
    g_auto(EngineName) parts = {0};
    if (!engine_name_split(name, &parts, error))
        return NULL;
    g_autoptr(Engine) engine = g_new0(Engine, 1);
    const EngineKind *kind = engine->kind = engine_kind_find(parts.machine);
    engine->name = g_strdup(name);
    engine->settings = settings ? *settings : engine_default_settings();
    if (!engine_read_options(engine, parts.options, error) ||
        !engine_compiler_find(engine, error) ||
        (kind->open && !kind->open(engine, parts.machine, error)))
        return NULL;
    engine_compiler_prefer_prebuilt(engine);
    return g_steal_pointer(&engine);
}

void engine_free(Engine *engine) {
    if (!engine)
        return;
    if (engine->state)
        engine->kind->close(engine->state);
    g_free(engine->name);
    g_free(engine);
}

char *engine_flags(const Engine *engine) {
    g_auto(GStrv) flags = engine->kind->flags ? engine->kind->flags(engine) : NULL;
    return flags ? g_strjoinv(" ", flags) : g_strdup("");
}

Executable *engine_compile(const Engine *engine, const Module *module,
                           const CompileOptions *options, GError **error) {
    g_autoptr(Executable) executable = g_new0(Executable, 1);
    executable->engine = engine;
    executable->module = module;
    phases_start(&executable->phases);
    bool is_ready = module_check_memory(module, options->memory_size, error) &&
                    engine->kind->prepare(executable, options, error);
    return is_ready ? g_steal_pointer(&executable) : NULL;
}

bool engine_build_layouts(const Engine *engine, const Module *module, uint64_t memory_size,
                          const GArray *layouts, GError **error) {
    return !engine->kind->build ||
           engine->kind->build(engine, module, memory_size, &g_array_index(layouts, unsigned, 0),
                               layouts->len, error);
}

void executable_free(Executable *executable) {
    if (executable->free_state)
        executable->free_state(executable->state);
    bytecode_free(executable->bytecode);
    g_free(executable);
}

void executable_reset(const Executable *executable, Sandbox *sandbox) {
    sandbox_reset(sandbox, executable->module);
}

Trap executable_run(const Executable *executable, Sandbox *sandbox) {
    return sandbox_run(sandbox, executable->run, executable->state);
}
