#include "vms/interpreter/interpreter.h"

#include "compiler/back/backend.h"
#include "vms/direct/direct.h"
#include "vms/engine/layouts.h"
#include "vms/mine/mine.h"

static bool add_mined_rows(Engine *engine, GError **error) {
    g_autoptr(GBytes) rows = mine_rows_cached(engine, error);
    Isa *fused = rows ? isa_add_mined(engine->isa, g_bytes_get_data(rows, NULL), error) : NULL;
    if (!fused)
        return false;
    isa_free(engine->isa);
    engine->isa = fused;
    return true;
}

bool interpreter_open(Engine *engine, GError **error) {
    Interpreter *interpreter = engine->interpreter = g_new0(Interpreter, 1);
    bool mines = engine->fuse && mine_has_room(engine->isa);
    if (mines && !add_mined_rows(engine, error))
        return false;
    interpreter->target = target_new(engine->isa, error);
    if (!interpreter->target)
        return false;
    return engine->dispatch != DISPATCH_DIRECT || (interpreter->direct = direct_new(engine, error));
}

void interpreter_free(Interpreter *interpreter) {
    if (!interpreter)
        return;
    target_free(interpreter->target);
    direct_free(interpreter->direct);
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

typedef struct {
    VmCall call;
    Cells cells;
} Prepared;

static void free_prepared(void *state) {
    cells_clear(&((Prepared *)state)->cells);
    g_free(state);
}

static bool prepare_cells(Executable *executable, Prepared *prepared, unsigned layout,
                          GError **error) {
    const Engine *engine = executable->engine;
    const DirectModule *module = direct_module(engine, layout, error);
    if (!module)
        return false;
    phases_start(&executable->phases);
    prepared->cells = cells_load(executable->bytecode, engine->fuse,
                                 engine->interpreter->direct->handlers, module->table, false);
    phases_mark(&executable->phases, "load");
    prepared->call = (VmCall){module->run, prepared->cells.bytes, NULL};
    executable->loaded_bytes = prepared->cells.size;
    return true;
}

bool bytecode_prepare(Executable *executable, const CompileOptions *options, GError **error) {
    const Engine *engine = executable->engine;
    OptOptions optimise = {.level = engine->level, .phases = &executable->phases};
    g_autoptr(IrProgram) ir = ir_compile(executable->program, &optimise, error);
    executable->bytecode =
        ir ? bytecode_compile(ir, engine->interpreter->target, &executable->phases, error) : NULL;
    if (!executable->bytecode)
        return false;
    Prepared *prepared = executable->state = g_new0(Prepared, 1);
    executable->run = vm_call;
    executable->free_state = free_prepared;
    if (engine->dispatch == DISPATCH_DIRECT)
        return prepare_cells(executable, prepared, options->layout, error);
    prepared->call = (VmCall){timing_vm(engine, options->layout, error),
                              bytecode_start(executable->bytecode), NULL};
    return prepared->call.vm != NULL;
}

bool interpreter_build(const Engine *engine, const unsigned *layouts, unsigned count,
                       GError **error) {
    VmKind kind = kind_of(engine, 0);
    g_auto(GStrv) paths = engine->dispatch == DISPATCH_DIRECT
                              ? direct_build(engine, layouts, count, error)
                              : vm_build(&kind, layouts, count, error);
    return paths != NULL;
}

bool interpreter_build_first(const Engine *engine, unsigned count, GError **error) {
    unsigned layouts[ENGINE_LAYOUTS] = {0};
    for (unsigned i = 0; i < count; i++)
        layouts[i] = i;
    VmKind probe = {.isa = engine->isa, .compiler = engine->compiler, .probe = true};
    g_auto(GStrv) path = vm_build(&probe, layouts, 1, error);
    return path && interpreter_build(engine, layouts, count, error);
}

// The engine may have opened with an older compiler's VM, which this is the way to renew.
bool interpreter_build_all(const Engine *engine, GError **error) {
    Engine current = *engine;
    if (!engine->names_compiler) {
        current.compiler = host_compiler_find(NULL, error);
        if (!current.compiler || !host_compiler_record(current.compiler, error))
            return false;
    }
    return interpreter_build_first(&current, layouts_count(engine), error);
}

char *interpreter_source(const Engine *engine) {
    VmKind kind = kind_of(engine, 0);
    return engine->dispatch == DISPATCH_DIRECT ? direct_source(engine) : vm_source(&kind);
}
