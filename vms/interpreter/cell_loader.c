// The VMs that run cells, which vms/direct makes of the bytecode at load.
#include "vms/check/cells.h"
#include "vms/interpreter/loader.h"

static const DirectVm *vm_of(const Engine *engine) {
    return interpreter_of(engine)->vm;
}

static void *open_vm(const Engine *engine, GError **error) {
    Training training = {engine->settings.training, engine->options.vm.compiler};
    return direct_new(interpreter_of(engine)->target, &training, engine->options.fuse, error);
}

static GStrv build(const Engine *engine, const unsigned *layouts, unsigned count, GError **error) {
    return direct_build(vm_of(engine), &engine->options.vm, layouts, count, error);
}

static char *source(const Engine *engine) {
    return direct_source(vm_of(engine), &engine->options.vm);
}

static char *check(const Engine *engine, const LoadedVm *vm, GError **error) {
    const Handlers *handlers = vm_of(engine)->handlers;
    DirectLibrary library = {vm->run, direct_table(vm->library)};
    if (!cells_check(handlers, &library, engine->options.vm.guard, error))
        return NULL;
    return g_strdup_printf(
        "all %u of direct dispatch do what their patterns say, in %d trials each",
        handlers_count(handlers), CELL_TRIALS);
}

static void free_cells(void *cells) {
    cells_clear(cells);
    g_free(cells);
}

// The result owns the cells.
static GBytes *code_of(const Cells *cells) {
    return g_bytes_new_with_free_func(cells->bytes, cells->size, free_cells,
                                      g_memdup2(cells, sizeof *cells));
}

static Cells make_cells(const Executable *executable, const CellTable *table, bool probes) {
    const Engine *engine = executable->engine;
    return cells_load(executable->bytecode, engine->options.fuse, vm_of(engine)->handlers, table,
                      probes);
}

static GBytes *load(Executable *executable, const LoadedVm *vm) {
    const CellTable *table = direct_table(vm->library);
    phases_start(&executable->phases);
    Cells cells = make_cells(executable, table, false);
    phases_mark(&executable->phases, "load");
    executable->loaded_bytes = cells.size;
    return code_of(&cells);
}

static Trace *instrument(const Executable *executable, GError **error) {
    const LoadedVm *vm = interpreter_load(executable->engine, 0, error);
    if (!vm)
        return NULL;
    Cells cells = make_cells(executable, direct_table(vm->library), true);
    Trace *trace = trace_new(vm->run, code_of(&cells), sizeof(uint32_t), cells.notes->len);
    trace->tells_exits = true;
    for (uint32_t i = 0; i < cells.notes->len; i++) {
        const CellNote *note = &g_array_index(cells.notes, CellNote, i);
        trace_set_point(trace, i, note->offset,
                        (TracePoint){note->instruction, note->handler, note->role, note->branches,
                                     .exit = note->exit});
    }
    return trace;
}

const Loader cell_loader = {open_vm, direct_free, build, source, check, load, instrument};
