// The VMs that run cells, which vms/direct makes of the bytecode at load.
#include "support/paths.h"
#include "vms/check/check.h"
#include "vms/direct/load.h"
#include "vms/direct/mine.h"
#include "vms/interpreter/loader.h"
#include "vms/kind/kept.h"

#include <dlfcn.h>

// A smaller program loads in a few milliseconds.
enum { LEAST_KEPT_INSTRUCTIONS = 10000 };

static const char KIND[] = "handlers";

typedef struct {
    GBytes *handlers;
    char *origin; // a hash of all that decides them
} CellVm;

const Handlers *cell_loader_handlers(const Engine *engine) {
    return g_bytes_get_data(((const CellVm *)interpreter_of(engine)->vm)->handlers, NULL);
}

const CellTable *cell_loader_table(const LoadedVm *vm) {
    return dlsym(vm->library, CELL_TABLE_NAME);
}

static GBytes *read_shipped(GError **error) {
    g_autofree char *path = paths_data(PATTERNS_FILE), *text = NULL;
    g_autoptr(GArray) patterns =
        g_file_get_contents(path, &text, NULL, error) ? patterns_parse(text, error) : NULL;
    return patterns ? handlers_new(patterns) : NULL;
}

static GBytes *derive_handlers(G_GNUC_UNUSED const Isa *isa, const Training *training,
                               void *context, GError **error) {
    const Engine *engine = context;
    if (!training->set)
        return read_shipped(error);
    g_autoptr(Corpus) corpus = corpus_new();
    if (!corpus_add(corpus, training, interpreter_of(engine)->target, error))
        return NULL;
    g_autoptr(GArray) patterns = patterns_mine(corpus);
    return handlers_new(patterns);
}

// Every machine loads to the same micros, so one set of handlers serves them all. Only a user's own
// training programs get another.
static void *open_vm(const Engine *engine, GError **error) {
    bool is_named = engine->settings.training.kind == TRAINING_NAMED;
    Training training = {is_named ? &engine->settings.training : NULL, engine->options.vm.compiler};
    const Isa *isa = is_named ? interpreter_of(engine)->isa : NULL;
    GBytes *handlers =
        training_derive(KIND, isa, &training, derive_handlers, (void *)engine, error);
    return handlers ? g_memdup2(&(CellVm){handlers, training_entry(KIND, isa, training.set)},
                                sizeof(CellVm))
                    : NULL;
}

static void close_vm(void *vm) {
    g_bytes_unref(((CellVm *)vm)->handlers);
    g_free(((CellVm *)vm)->origin);
    g_free(vm);
}

// Both kinds of VM take the guarded form of a chunk that is the same in either.
static bool is_guarded(const Engine *engine, unsigned chunk) {
    return engine->options.vm.guard ||
           !handlers_chunk_has_access(cell_loader_handlers(engine), chunk);
}

static char *write_chunk(unsigned chunk, const void *context) {
    const Engine *engine = context;
    return handlers_source(cell_loader_handlers(engine), chunk, is_guarded(engine, chunk));
}

// The C runs to megabytes, so the library is looked for by what the C is made from.
static GStrv build(const Engine *engine, const unsigned *layouts, unsigned count, GError **error) {
    const CellVm *vm = interpreter_of(engine)->vm;
    g_auto(GStrv) seeds = g_new0(char *, CELL_CHUNKS + 1);
    for (unsigned i = 0; i < CELL_CHUNKS; i++)
        seeds[i] = g_strdup_printf("%s %d %u", vm->origin, is_guarded(engine, i), i);
    LibraryRecipe recipe = {.label = dispatch_styles[engine->options.vm.dispatch].name,
                            .sources = (const char *const *)seeds,
                            .arrangement = ARRANGE_SOURCES,
                            .write_source = write_chunk,
                            .context = engine};
    return vm_build_from(interpreter_of(engine)->isa, &engine->options.vm, recipe, layouts, count,
                         error);
}

static char *source(const Engine *engine) {
    g_auto(GStrv) chunks = g_new0(char *, CELL_CHUNKS + 1);
    for (unsigned i = 0; i < CELL_CHUNKS; i++)
        chunks[i] = handlers_source(cell_loader_handlers(engine), i, engine->options.vm.guard);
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

static GBytes *make_image(const Executable *executable, GArray *points) {
    const Engine *engine = executable->engine;
    return cells_make(executable->bytecode, engine->options.fuse, cell_loader_handlers(engine),
                      points);
}

static GBytes *find_or_make_image(const Executable *executable, const CompileOptions *options) {
    if (executable->bytecode->instruction_count < LEAST_KEPT_INSTRUCTIONS)
        return make_image(executable, NULL);
    const Engine *engine = executable->engine;
    const CellVm *vm = interpreter_of(engine)->vm;
    g_autofree char *recipe = g_strdup_printf("%s %d", vm->origin, engine->options.fuse);
    g_autofree char *name = interpreter_kept_name("cells", executable, options, recipe);
    GBytes *image = kept_read(name);
    if (!image)
        kept_write(name, image = make_image(executable, NULL));
    return image;
}

static GBytes *load(Executable *executable, const CompileOptions *options, const LoadedVm *vm) {
    const CellTable *table = cell_loader_table(vm);
    phases_start(&executable->phases);
    GBytes *cells = cells_link(find_or_make_image(executable, options), table);
    phases_mark(&executable->phases, "load");
    executable->loaded_bytes = g_bytes_get_size(cells);
    return cells;
}

static Trace instrument(const Executable *executable, GError **error) {
    const LoadedVm *vm = interpreter_load(executable->engine, 0, error);
    if (!vm)
        return (Trace){0};
    GArray *points = g_array_new(false, false, sizeof(TracePoint));
    return (Trace){vm->run, cells_link(make_image(executable, points), cell_loader_table(vm)), 0,
                   points, .tells_exits = true};
}

const Loader cell_loader = {open_vm, close_vm, build, source, check, load, instrument, true};
