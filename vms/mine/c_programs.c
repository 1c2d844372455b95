// The cache holds the modules under their edition's hash, and under the sources' hash a small entry
// that names the edition. Most commands need only the second.
#include "vms/mine/c_programs.h"

#include "support/error.h"
#include "support/paths.h"
#include "vms/program/packages.h"
#include "vms/program/program.h"
#include "vms/program/toolchain.h"
#include "vms/runtime/cache.h"

#include <string.h>

// A name and a binary for each, as GVariant spells it.
#define MODULES_TYPE G_VARIANT_TYPE("a(say)")

static char *edition_entry(void) {
    return g_strconcat("training-edition-", source_fingerprint, NULL);
}

static char *modules_entry(const CEdition *edition) {
    return g_strconcat("training-modules-", edition->hash, NULL);
}

static bool read_edition(CEdition *edition) {
    g_autofree char *name = edition_entry();
    g_autoptr(GBytes) bytes = cache_read(name);
    if (!bytes || g_bytes_get_size(bytes) != sizeof *edition)
        return false;
    memcpy(edition, g_bytes_get_data(bytes, NULL), sizeof *edition);
    return true;
}

static GBytes *compile_all(GError **error) {
    g_autofree char *folder = paths_data(C_PROGRAMS_FOLDER);
    g_autoptr(GPtrArray) names = paths_list(C_PROGRAMS_FOLDER, ".c", error);
    if (!names)
        return NULL;
    g_auto(GVariantBuilder) modules = G_VARIANT_BUILDER_INIT(MODULES_TYPE);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        g_autoptr(Module) module = program_load(&(ProgramRecipe){.path = path}, NULL, error);
        if (!module)
            return NULL;
        g_variant_builder_add(
            &modules, "(s@ay)", names->pdata[i],
            g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, module->invocation.binary, TRUE));
    }
    g_autoptr(GVariant) packed = g_variant_ref_sink(g_variant_builder_end(&modules));
    return g_variant_get_data_as_bytes(packed);
}

// Keeps the modules that it gives, as the edition from now on.
static GBytes *make_edition(const CacheWriter *writer, CEdition *edition, GError **error) {
    g_autoptr(GBytes) modules = compile_all(error);
    if (!modules)
        return NULL;
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, modules);
    g_strlcpy(edition->hash, hash, sizeof edition->hash);
    g_autofree char *name = modules_entry(edition), *pointer_name = edition_entry();
    g_autofree char *path = cache_writer_put(writer, name, g_bytes_get_data(modules, NULL),
                                             g_bytes_get_size(modules), error);
    g_autofree char *pointer_path =
        path ? cache_writer_put(writer, pointer_name, edition->hash, sizeof *edition, error) : NULL;
    return pointer_path ? g_steal_pointer(&modules) : NULL;
}

bool c_programs_check(GError **error) {
    if (read_edition(&(CEdition){0}))
        return true;
    g_autofree char *folder = paths_data(C_PROGRAMS_FOLDER);
    g_autoptr(GPtrArray) names =
        toolchain_find(error) ? paths_list(C_PROGRAMS_FOLDER, ".c", error) : NULL;
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        g_autoptr(GPtrArray) packages = packages_named_in(path, error);
        if (!packages)
            return false;
    }
    return names != NULL;
}

bool c_programs_find(CEdition *edition, GError **error) {
    if (read_edition(edition))
        return true;
    if (!c_programs_check(error)) {
        g_prefix_error(error, "the mixed training set has programs in C: ");
        return false;
    }
    g_autoptr(CacheWriter) writer = cache_writer_new(C_PROGRAMS_FOLDER, error);
    if (!writer || read_edition(edition))
        return writer != NULL;
    g_autoptr(GBytes) modules = make_edition(writer, edition, error);
    return modules != NULL;
}

// They may have been evicted, and another toolchain does not make the same ones.
static GBytes *read_modules(const CEdition *edition, GError **error) {
    g_autofree char *name = modules_entry(edition);
    g_autoptr(GBytes) modules = cache_read(name);
    if (modules)
        return g_steal_pointer(&modules);
    CEdition made;
    g_autoptr(CacheWriter) writer = cache_writer_new(C_PROGRAMS_FOLDER, error);
    modules = writer ? make_edition(writer, &made, error) : NULL;
    bool is_same = modules && (g_str_equal(made.hash, edition->hash) ||
                               FAIL(error, "the training programs in C have been compiled anew, "
                                           "by another toolchain; give the command again"));
    return is_same ? g_steal_pointer(&modules) : NULL;
}

GPtrArray *c_programs_load(const CEdition *edition, GError **error) {
    g_autoptr(GBytes) bytes = read_modules(edition, error);
    if (!bytes)
        return NULL;
    g_autoptr(GVariant) packed =
        g_variant_ref_sink(g_variant_new_from_bytes(MODULES_TYPE, bytes, FALSE));
    g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func((GDestroyNotify)module_free);
    for (size_t i = 0; i < g_variant_n_children(packed); i++) {
        const char *name = NULL;
        g_autoptr(GVariant) contents = NULL;
        g_variant_get_child(packed, i, "(&s@ay)", &name, &contents);
        g_autoptr(GBytes) binary = g_variant_get_data_as_bytes(contents);
        Module *module = program_from_binary(name, binary, NULL, error);
        if (!module)
            return NULL;
        g_ptr_array_add(modules, module);
    }
    return g_steal_pointer(&modules);
}
