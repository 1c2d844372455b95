#include "vms/direct/direct.h"

#include "vms/direct/shapes.h"
#include "vms/direct/source.h"
#include "vms/interpreter/interpreter.h"
#include "vms/mine/training.h"

DirectVm *direct_new(const Engine *engine, GError **error) {
    GBytes *shapes = shapes_mine(engine, error);
    if (!shapes)
        return NULL;
    DirectVm *vm = g_new0(DirectVm, 1);
    vm->shapes = shapes;
    vm->handlers = handlers_new(engine->isa, g_bytes_get_data(shapes, NULL),
                                g_bytes_get_size(shapes) / sizeof(Pattern));
    return vm;
}

void direct_free(DirectVm *vm) {
    if (!vm)
        return;
    g_bytes_unref(vm->shapes);
    handlers_free(vm->handlers);
    g_free(vm);
}

static char *write_chunk(unsigned chunk, const void *context) {
    const Engine *engine = context;
    return direct_chunk_source(engine->interpreter->direct->handlers, chunk, engine->guard);
}

// The C runs to megabytes, so the module is looked for by what the C is made from.
GStrv direct_build(const Engine *engine, const unsigned *layouts, unsigned count, GError **error) {
    const DirectVm *vm = engine->interpreter->direct;
    size_t size = g_bytes_get_size(vm->shapes) / sizeof(Pattern) * sizeof(Pattern);
    g_autofree char *shapes =
        g_compute_checksum_for_data(G_CHECKSUM_MD5, g_bytes_get_data(vm->shapes, NULL), size);
    g_auto(GStrv) seeds = g_new0(char *, CELL_CHUNKS + 1);
    for (unsigned i = 0; i < CELL_CHUNKS; i++)
        seeds[i] = g_strdup_printf("%s %s %d %u", source_fingerprint, shapes, engine->guard, i);
    VmKind kind = {engine->isa, engine->compiler, DISPATCH_DIRECT, engine->guard, false, 0};
    LibraryRecipe recipe = {.sources = (const char *const *)seeds,
                            .arrangement = ARRANGE_SOURCES,
                            .write_source = write_chunk,
                            .context = engine};
    return vm_build_from(&kind, recipe, layouts, count, error);
}

const DirectModule *direct_module(const Engine *engine, unsigned layout, GError **error) {
    DirectModule *module = &engine->interpreter->direct->modules[layout];
    if (module->run)
        return module;
    g_auto(GStrv) path = direct_build(engine, &layout, 1, error);
    module->table = path ? library_open(*path, CELL_TABLE_NAME, NULL, error) : NULL;
    module->run = module->table ? (VmEntry *)library_open(*path, VM_ENTRY_NAME, NULL, error) : NULL;
    return module->run ? module : NULL;
}

char *direct_source(const Engine *engine) {
    g_auto(GStrv) chunks = g_new0(char *, CELL_CHUNKS + 1);
    for (unsigned i = 0; i < CELL_CHUNKS; i++)
        chunks[i] = write_chunk(i, engine);
    return g_strjoinv("\n", chunks);
}
