#include "vms/direct/direct.h"

#include "vms/direct/shapes.h"
#include "vms/direct/source.h"
#include "vms/interpreter.h"
#include "vms/mine/training.h"

DirectVm *direct_new(const Engine *engine, GError **error) {
    GBytes *shapes = shapes_mine(engine, error);
    if (!shapes)
        return NULL;
    DirectVm *vm = g_new0(DirectVm, 1);
    vm->shapes = shapes;
    vm->handlers = handlers_new();
    shapes_add(shapes, vm->handlers);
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
const DirectModule *direct_module(const Engine *engine, unsigned layout, GError **error) {
    DirectVm *vm = engine->interpreter->direct;
    DirectModule *module = &vm->modules[layout];
    if (module->run)
        return module;
    g_autofree char *shapes = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, vm->shapes);
    g_auto(GStrv) seeds = g_new0(char *, CELL_CHUNKS + 1);
    for (unsigned i = 0; i < CELL_CHUNKS; i++)
        seeds[i] = g_strdup_printf("%s %s %d %u", source_fingerprint, shapes, engine->guard, i);
    VmKind kind = {engine->isa, engine->compiler, DISPATCH_DIRECT, engine->guard, false, layout};
    g_autofree char *path = vm_build(&kind,
                                     (ModuleRecipe){.sources = (const char *const *)seeds,
                                                    .write_source = write_chunk,
                                                    .context = engine},
                                     error);
    module->table = path ? module_open(path, CELL_TABLE_NAME, NULL, error) : NULL;
    module->run = module->table ? (VmEntry *)module_open(path, VM_ENTRY_NAME, NULL, error) : NULL;
    return module->run ? module : NULL;
}

char *direct_source(const Engine *engine) {
    g_auto(GStrv) chunks = g_new0(char *, CELL_CHUNKS + 1);
    for (unsigned i = 0; i < CELL_CHUNKS; i++)
        chunks[i] = write_chunk(i, engine);
    return g_strjoinv("\n", chunks);
}
