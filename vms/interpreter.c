#include "vms/interpreter.h"

#include "compiler/back/backend.h"
#include "vms/mine/mine.h"
#include "vms/trace.h"

bool interpreter_open(Engine *engine, GError **error) {
    Interpreter *interpreter = engine->interpreter = g_new0(Interpreter, 1);
    interpreter->target = target_new(engine->isa, error);
    if (!interpreter->target || !engine->fuse || !mine_has_room(engine->isa))
        return interpreter->target != NULL;
    g_autofree char *rows =
        mine_rows_cached(interpreter->target, engine->compiler, engine->settings.training, error);
    Isa *fused = rows ? isa_add_mined(engine->isa, rows, error) : NULL;
    if (!fused)
        return false;
    target_free(interpreter->target);
    isa_free(engine->isa);
    engine->isa = fused;
    interpreter->target = target_new(fused, error);
    return interpreter->target != NULL;
}

void interpreter_free(Interpreter *interpreter) {
    if (interpreter)
        target_free(interpreter->target);
    g_free(interpreter);
}

static VmKind kind_of(const Engine *engine, unsigned layout) {
    return (VmKind){engine->isa, engine->compiler, engine->dispatch, engine->guard, false, layout};
}

static VmEntry *timing_vm(const Engine *engine, unsigned layout, GError **error) {
    VmEntry **vm = &engine->interpreter->vms[layout];
    VmKind kind = kind_of(engine, layout);
    return *vm ? *vm : (*vm = vm_load(&kind, error));
}

VmEntry *interpreter_probe(const Engine *engine, GError **error) {
    VmEntry **vm = &engine->interpreter->probe;
    return *vm ? *vm : (*vm = vm_load_probe(engine->isa, engine->compiler, error));
}

bool bytecode_prepare(Executable *executable, const CompileOptions *options, GError **error) {
    const Engine *engine = executable->engine;
    OptOptions optimise = {.level = engine->level, .phases = &executable->phases};
    g_autoptr(IrProgram) ir = ir_compile(executable->program, &optimise, error);
    executable->bytecode =
        ir ? bytecode_compile(ir, engine->interpreter->target, &executable->phases, error) : NULL;
    VmEntry *vm = executable->bytecode ? timing_vm(engine, options->layout, error) : NULL;
    if (!vm)
        return false;
    executable->state =
        g_memdup2(&(VmCall){vm, bytecode_start(executable->bytecode), NULL}, sizeof(VmCall));
    executable->run = vm_call;
    executable->free_state = g_free;
    return true;
}

bool interpreter_build_all(const Engine *engine, GError **error) {
    for (unsigned layout = 0; layout < ENGINE_LAYOUTS; layout++)
        if (!timing_vm(engine, layout, error))
            return false;
    return interpreter_probe(engine, error) != NULL;
}

char *interpreter_source(const Engine *engine, GError **error G_GNUC_UNUSED) {
    VmKind kind = kind_of(engine, 0);
    return vm_source(&kind);
}
