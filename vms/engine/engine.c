#include "vms/engine/engine.h"

#include "compiler/front/front.h"
#include "vms/engine/compiler.h"
#include "vms/engine/name.h"
#include "vms/interpreter/interpreter.h"
#include "vms/jit/auto.h"
#include "vms/native/native.h"
#include "vms/tree/tree.h"

EngineSettings engine_default_settings(void) {
    return (EngineSettings){.jit_above_cost = AUTO_JIT_ABOVE_COST,
                            .jit_inline_above_cost = AUTO_JIT_INLINE_ABOVE_COST,
                            .jit_optimize_above_cost = AUTO_JIT_OPTIMIZE_ABOVE_COST};
}

Engine *engine_new(const char *name, const EngineSettings *settings, GError **error) {
    g_autoptr(Engine) engine = g_new0(Engine, 1);
    engine->name = g_strdup(name);
    engine->settings = settings ? *settings : engine_default_settings();
    g_autofree char *machine = engine_read_name(engine, error);
    if (!machine)
        return NULL;
    if (engine->kind == ENGINE_BYTECODE || engine->kind == ENGINE_AUTO) {
        engine->isa = engine_load_isa(machine, error);
        if (!engine->isa || !interpreter_open(engine, error))
            return NULL;
        engine_compiler_prefer_prebuilt(engine);
    }
    return g_steal_pointer(&engine);
}

void engine_free(Engine *engine) {
    if (!engine)
        return;
    interpreter_free(engine->interpreter);
    isa_free(engine->isa);
    g_free(engine->name);
    g_free(engine);
}

char *engine_flags(const Engine *engine) {
    if (engine->kind == ENGINE_NATIVE)
        return g_strjoinv(" ", (char **)native_flags(engine));
    g_auto(GStrv) flags = engine->isa ? vm_flags(engine->compiler, engine->dispatch) : NULL;
    return flags ? g_strjoinv(" ", flags) : g_strdup("");
}

Executable *engine_compile(const Engine *engine, const Module *program,
                           const CompileOptions *options, GError **error) {
    static bool (*const prepare[])(Executable *, const CompileOptions *, GError **) = {
        [ENGINE_BYTECODE] = bytecode_prepare, [ENGINE_TREE] = tree_prepare,
        [ENGINE_NATIVE] = native_prepare,     [ENGINE_JIT] = jit_prepare,
        [ENGINE_AUTO] = auto_prepare,
    };
    g_autoptr(Executable) executable = g_new0(Executable, 1);
    executable->engine = engine;
    executable->program = program;
    phases_start(&executable->phases);
    bool is_ready = module_check_memory(program, options->memory_size, error) &&
                    prepare[engine->kind](executable, options, error);
    return is_ready ? g_steal_pointer(&executable) : NULL;
}

bool engine_build_layouts(const Engine *engine, const Module *program, uint64_t memory_size,
                          const GArray *layouts, GError **error) {
    const unsigned *numbers = &g_array_index(layouts, unsigned, 0);
    if (engine->kind == ENGINE_NATIVE)
        return native_build(engine, program, memory_size, numbers, layouts->len, error);
    return !engine->interpreter || interpreter_build(engine, numbers, layouts->len, error);
}

void executable_free(Executable *executable) {
    if (!executable)
        return;
    if (executable->free_state)
        executable->free_state(executable->state);
    bytecode_free(executable->bytecode);
    g_free(executable);
}

void executable_reset(const Executable *executable, Sandbox *sandbox) {
    sandbox_reset(sandbox, executable->program->image, executable->program->image_size);
}

Trap executable_run(const Executable *executable, Sandbox *sandbox) {
    return sandbox_run(sandbox, executable->run, executable->state);
}
