// The VMs that run cells, which vms/direct makes of the bytecode at load.
#include "vms/check/check.h"
#include "vms/direct/load.h"
#include "vms/interpreter/loader.h"

#include <dlfcn.h>

typedef struct {
    Handlers *handlers;
    char *origin; // a hash of all that decides them
} CellVm;

const Handlers *cell_loader_handlers(const Engine *engine) {
    return ((const CellVm *)interpreter_of(engine)->vm)->handlers;
}

const CellTable *cell_loader_table(const LoadedVm *vm) {
    return dlsym(vm->library, CELL_TABLE_NAME);
}

static char *hash_origin(const Repertoire *repertoire, GBytes *shapes) {
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(hash, (const guchar *)source_fingerprint, -1);
    g_checksum_update(hash, (const guchar *)repertoire, sizeof *repertoire);
    g_checksum_update(hash, g_bytes_get_data(shapes, NULL), (gssize)g_bytes_get_size(shapes));
    return g_strdup(g_checksum_get_string(hash));
}

static void *open_vm(const Engine *engine, GError **error) {
    const Target *target = interpreter_of(engine)->target;
    Training training = {&engine->settings.training, engine->options.vm.compiler};
    g_autoptr(GBytes) shapes = shapes_mine(target, &training, engine->options.fuse, error);
    if (!shapes)
        return NULL;
    Repertoire repertoire = generic_repertoire(target->isa);
    CellVm vm = {handlers_new(&repertoire, g_bytes_get_data(shapes, NULL),
                              g_bytes_get_size(shapes) / sizeof(Pattern)),
                 hash_origin(&repertoire, shapes)};
    return g_memdup2(&vm, sizeof vm);
}

static void close_vm(void *vm) {
    handlers_free(((CellVm *)vm)->handlers);
    g_free(((CellVm *)vm)->origin);
    g_free(vm);
}

static char *write_chunk(unsigned chunk, const void *context) {
    const Engine *engine = context;
    return handlers_source(cell_loader_handlers(engine), chunk, engine->options.vm.guard);
}

// The C runs to megabytes, so the library is looked for by what the C is made from.
static GStrv build(const Engine *engine, const unsigned *layouts, unsigned count, GError **error) {
    const CellVm *vm = interpreter_of(engine)->vm;
    g_auto(GStrv) seeds = g_new0(char *, CELL_CHUNKS + 1);
    for (unsigned i = 0; i < CELL_CHUNKS; i++)
        seeds[i] = g_strdup_printf("%s %d %u", vm->origin, engine->options.vm.guard, i);
    LibraryRecipe recipe = {.sources = (const char *const *)seeds,
                            .arrangement = ARRANGE_SOURCES,
                            .write_source = write_chunk,
                            .context = engine};
    return vm_build_from(interpreter_of(engine)->isa, &engine->options.vm, recipe, layouts, count,
                         error);
}

static char *source(const Engine *engine) {
    g_auto(GStrv) chunks = g_new0(char *, CELL_CHUNKS + 1);
    for (unsigned i = 0; i < CELL_CHUNKS; i++)
        chunks[i] = write_chunk(i, engine);
    return g_strjoinv("\n", chunks);
}

static char *check(const Engine *engine, const LoadedVm *vm, GError **error) {
    const Handlers *handlers = cell_loader_handlers(engine);
    if (!cells_check(handlers, vm->run, cell_loader_table(vm), engine->options.vm.guard, error))
        return NULL;
    return g_strdup_printf(
        "all %u of direct dispatch do what their patterns say, in %d trials each",
        handlers_count(handlers), CELL_TRIALS);
}

static GBytes *make_cells(const Executable *executable, const CellTable *table, GArray *points) {
    const Engine *engine = executable->engine;
    return cells_load(executable->bytecode, engine->options.fuse, cell_loader_handlers(engine),
                      table, points);
}

static GBytes *load(Executable *executable, const LoadedVm *vm) {
    const CellTable *table = cell_loader_table(vm);
    phases_start(&executable->phases);
    GBytes *cells = make_cells(executable, table, NULL);
    phases_mark(&executable->phases, "load");
    executable->loaded_bytes = g_bytes_get_size(cells);
    return cells;
}

static Trace instrument(const Executable *executable, GError **error) {
    const LoadedVm *vm = interpreter_load(executable->engine, 0, error);
    if (!vm)
        return (Trace){0};
    GArray *points = g_array_new(false, false, sizeof(TracePoint));
    return (Trace){vm->run, make_cells(executable, cell_loader_table(vm), points), 0, points,
                   .tells_exits = true};
}

const Loader cell_loader = {open_vm, close_vm, build, source, check, load, instrument, true};
