#include "vms/direct/direct.h"

#include "vms/direct/shapes.h"
#include "vms/direct/source.h"

#include <dlfcn.h>

// The rows' effects say which operations get handlers. Their names and comments do not matter.
static char *hash_origin(const Isa *isa, GBytes *shapes) {
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(hash, (const guchar *)source_fingerprint, -1);
    for (unsigned i = 0; i < isa->row_count; i++)
        g_checksum_update(hash, (const guchar *)isa->rows[i]->effect_text, -1);
    g_checksum_update(hash, g_bytes_get_data(shapes, NULL), (gssize)g_bytes_get_size(shapes));
    return g_strdup(g_checksum_get_string(hash));
}

DirectVm *direct_new(const Target *target, const Training *training, bool fuse, GError **error) {
    g_autoptr(GBytes) shapes = shapes_mine(target, training, fuse, error);
    if (!shapes)
        return NULL;
    DirectVm *vm = g_new(DirectVm, 1);
    *vm = (DirectVm){target->isa, hash_origin(target->isa, shapes),
                     handlers_new(target->isa, g_bytes_get_data(shapes, NULL),
                                  g_bytes_get_size(shapes) / sizeof(Pattern))};
    return vm;
}

void direct_free(void *direct) {
    DirectVm *vm = direct;
    g_free(vm->origin);
    handlers_free(vm->handlers);
    g_free(vm);
}

typedef struct {
    const Handlers *handlers;
    bool guard;
} Writer;

static char *write_chunk(unsigned chunk, const void *context) {
    const Writer *writer = context;
    return direct_chunk_source(writer->handlers, chunk, writer->guard);
}

// The C runs to megabytes, so the library is looked for by what the C is made from.
GStrv direct_build(const DirectVm *vm, const VmOptions *options, const unsigned *layouts,
                   unsigned count, GError **error) {
    g_auto(GStrv) seeds = g_new0(char *, CELL_CHUNKS + 1);
    for (unsigned i = 0; i < CELL_CHUNKS; i++)
        seeds[i] = g_strdup_printf("%s %d %u", vm->origin, options->guard, i);
    LibraryRecipe recipe = {.sources = (const char *const *)seeds,
                            .arrangement = ARRANGE_SOURCES,
                            .write_source = write_chunk,
                            .context = &(Writer){vm->handlers, options->guard}};
    return vm_build_from(vm->isa, options, recipe, layouts, count, error);
}

char *direct_source(const DirectVm *vm, const VmOptions *options) {
    g_auto(GStrv) chunks = g_new0(char *, CELL_CHUNKS + 1);
    for (unsigned i = 0; i < CELL_CHUNKS; i++)
        chunks[i] = direct_chunk_source(vm->handlers, i, options->guard);
    return g_strjoinv("\n", chunks);
}

const CellTable *direct_table(void *library) {
    return dlsym(library, CELL_TABLE_NAME);
}
