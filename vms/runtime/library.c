#include "vms/runtime/library.h"

#include "support/error.h"
#include "support/parallel.h"
#include "support/paths.h"
#include "support/phases.h"
#include "support/shuffle.h"
#include "support/strv.h"
#include "vms/runtime/cache.h"
#include "vms/runtime/library_key.h"

#include <dlfcn.h>
#include <sys/statvfs.h>

// Past all that a linker puts before the code.
enum { CODE_START = 1 << 24 };

typedef struct {
    const LibraryRecipe *recipe;
    const LibraryKey *key;
    const CacheWriter *writer;
    bool ignores_cache;
    char **compiled; // for each source, the path of its object or, to be shuffled, its assembly
    const unsigned *layouts;
    char **libraries; // for each layout
} Build;

static bool is_shuffled(const Build *build) {
    return build->recipe->arrangement == ARRANGE_HANDLERS;
}

static char *find(const Build *build, const char *entry) {
    return build->ignores_cache ? NULL : cache_find(entry);
}

// Runs the compiler, and gives what it wrote.
static char *produce(const Build *build, const char *entry, GStrvBuilder *arguments, size_t *size,
                     GError **error) {
    const Scratch *scratch = cache_writer_scratch(build->writer);
    g_autofree char *name = g_strconcat("output-", entry, NULL);
    g_autofree char *path = scratch_path(scratch, name);
    STRV_BUILDER_ADD(arguments, "-o", path);
    g_auto(GStrv) words = g_strv_builder_end(arguments);
    g_autofree char *output =
        host_compiler_run(build->recipe->compiler, scratch, (const char *const *)words, error);
    char *bytes = NULL;
    return output && g_file_get_contents(path, &bytes, size, error) ? bytes : NULL;
}

static char *produce_entry(const Build *build, const char *entry, GStrvBuilder *arguments,
                           GError **error) {
    size_t size = 0;
    g_autofree char *bytes = produce(build, entry, arguments, &size, error);
    return bytes ? cache_writer_put(build->writer, entry, bytes, size, error) : NULL;
}

static bool add_assembly(const Build *build, const char *entry, const char *assembly,
                         GStrvBuilder *arguments, GError **error) {
    g_autofree char *name = g_strconcat(entry, ".s", NULL);
    g_autofree char *path =
        scratch_write(cache_writer_scratch(build->writer), name, assembly, -1, error);
    if (path)
        g_strv_builder_add(arguments, path);
    return path != NULL;
}

static char *keep_source(const Build *build, unsigned index, GError **error) {
    const LibraryRecipe *recipe = build->recipe;
    g_autofree char *entry = g_strconcat(build->key->sources[index], ".c", NULL);
    g_autofree char *written =
        recipe->write_source ? recipe->write_source(index, recipe->context) : NULL;
    const char *source = written ? written : recipe->sources[index];
    return cache_writer_put(build->writer, entry, source, strlen(source), error);
}

static char *compile(const Build *build, const char *source, const char *entry, GError **error) {
    const LibraryRecipe *recipe = build->recipe;
    g_autofree char *root = paths_data("");
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    strv_builder_add_all(arguments, recipe->flags);
    STRV_BUILDER_ADD(arguments, "-fPIC", "-iquote", root, source);
    if (recipe->arrangement == ARRANGE_NOTHING) {
        g_strv_builder_add(arguments, "-c");
        return produce_entry(build, entry, arguments, error);
    }
    STRV_BUILDER_ADD(arguments, "-S", "-fno-verbose-asm");
    g_autofree char *assembly = produce(build, entry, arguments, NULL, error);
    if (!assembly)
        return NULL;
    g_autofree char *aligned = assembly_align(assembly);
    if (is_shuffled(build))
        return cache_writer_put(build->writer, entry, aligned, strlen(aligned), error);
    g_autoptr(GStrvBuilder) assembling = g_strv_builder_new();
    g_strv_builder_add(assembling, "-c");
    return add_assembly(build, entry, aligned, assembling, error)
               ? produce_entry(build, entry, assembling, error)
               : NULL;
}

static bool compile_source(unsigned index, void *context, GError **error) {
    Build *build = context;
    g_autofree char *entry =
        g_strconcat(build->key->sources[index], is_shuffled(build) ? ".s" : ".o", NULL);
    char *path = find(build, entry);
    g_autofree char *source = path ? NULL : keep_source(build, index, error);
    build->compiled[index] = source ? compile(build, source, entry, error) : path;
    return build->compiled[index] != NULL;
}

static bool add_inputs(const Build *build, const char *entry, unsigned layout,
                       GStrvBuilder *arguments, GError **error) {
    if (is_shuffled(build)) {
        g_autofree char *aligned = NULL;
        if (!g_file_get_contents(build->compiled[0], &aligned, NULL, error))
            return false;
        g_autofree char *shuffled = layout ? assembly_shuffle(aligned, layout) : NULL;
        return add_assembly(build, entry, layout ? shuffled : aligned, arguments, error);
    }
    unsigned count = g_strv_length(build->compiled);
    g_autofree unsigned *order = SHUFFLE_ORDER(count, layout);
    for (unsigned i = 0; i < count; i++)
        g_strv_builder_add(arguments, build->compiled[layout ? order[i] : i]);
    return true;
}

static void add_link_flags(const LibraryRecipe *recipe, unsigned layout, GStrvBuilder *arguments) {
    bool is_vm = recipe->arrangement != ARRANGE_NOTHING;
    unsigned step = is_vm ? LIBRARY_ALIGNED_STEP : LIBRARY_UNALIGNED_STEP;
    g_autofree char *start =
        g_strdup_printf("-Wl,--section-start=.text=%#x", CODE_START + layout * step);
    // Without -Bsymbolic, one object would reach another's functions through the PLT.
    STRV_BUILDER_ADD(arguments, "-shared", "-Wl,-Bsymbolic", "-Wl,-z,now", start);
    if (is_vm) // the host has loaded the libraries, and reading them would be most of the link
        g_strv_builder_add(arguments, "-nostdlib");
    if (recipe->arrangement == ARRANGE_SOURCES && layout > 0) // names would be a third of the file
        g_strv_builder_add(arguments, "-s");
    if (recipe->compiler->is_clang) // its assembler would otherwise mix DWARF 5 into our DWARF 4
        STRV_BUILDER_ADD(arguments, "-Qunused-arguments", "-fdebug-default-version=4");
}

static bool link_layout(unsigned index, void *context, GError **error) {
    Build *build = context;
    unsigned layout = build->layouts[index];
    g_autofree char *entry = library_key_layout(build->key, layout);
    char **library = &build->libraries[index];
    if (*library || (*library = find(build, entry)))
        return true;
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    add_link_flags(build->recipe, layout, arguments);
    if (!add_inputs(build, entry, layout, arguments, error))
        return false;
    g_strv_builder_add(arguments, "-lgcc"); // the compiler's own helpers, as for counting bits
    *library = produce_entry(build, entry, arguments, error);
    return *library != NULL;
}

static void free_paths(char **paths, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        g_free(paths[i]);
    g_free((void *)paths);
}

// Fills in those of the build's libraries that are still NULL.
static bool build_missing(Build *build, unsigned layout_count, GError **error) {
    unsigned count = g_strv_length(build->key->sources);
    build->compiled = g_new0(char *, count + 1);
    bool is_built = parallel_run(compile_source, count, build, error) &&
                    parallel_run(link_layout, layout_count, build, error);
    free_paths(build->compiled, count);
    return is_built;
}

static CacheWriter *start_writing(const LibraryRecipe *recipe, const LibraryKey *key,
                                  GError **error) {
    return host_compiler_check_installed(recipe->compiler, error)
               ? cache_writer_new(key->library, error)
               : NULL;
}

static bool recall_time(const char *entry, uint64_t *nanoseconds) {
    g_autoptr(GBytes) bytes = cache_read(entry);
    if (bytes)
        memcpy(nanoseconds, g_bytes_get_data(bytes, NULL), sizeof *nanoseconds);
    return bytes != NULL;
}

static bool find_time(const LibraryRecipe *recipe, const LibraryKey *key, GError **error) {
    uint64_t *nanoseconds = recipe->nanoseconds;
    g_autofree char *entry = g_strconcat(key->library, ".ns", NULL);
    if (recall_time(entry, nanoseconds))
        return true;
    g_autoptr(CacheWriter) writer = start_writing(recipe, key, error);
    if (!writer || recall_time(entry, nanoseconds))
        return writer != NULL;
    g_autofree char *library = NULL;
    Build build = {recipe, key, writer, true, .layouts = &(unsigned){0}, .libraries = &library};
    uint64_t start = clock_nanoseconds();
    if (!build_missing(&build, 1, error))
        return false;
    *nanoseconds = clock_nanoseconds() - start;
    g_autofree char *path =
        cache_writer_put(writer, entry, (const char *)nanoseconds, sizeof *nanoseconds, error);
    return path != NULL;
}

GStrv library_build(const LibraryRecipe *recipe, const unsigned *layouts, unsigned count,
                    GError **error) {
    g_auto(LibraryKey) key = {0};
    if (!library_key_init(&key, recipe, error) ||
        (recipe->nanoseconds && !find_time(recipe, &key, error)))
        return NULL;
    char **libraries = g_new0(char *, count + 1);
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *entry = library_key_layout(&key, layouts[i]);
        libraries[i] = cache_find(entry);
    }
    if (g_strv_length(libraries) == count)
        return libraries;
    g_autoptr(CacheWriter) writer = start_writing(recipe, &key, error);
    Build build = {recipe, &key, writer, .layouts = layouts, .libraries = libraries};
    if (writer && build_missing(&build, count, error))
        return libraries;
    free_paths(libraries, count);
    return NULL;
}

// For a file on a noexec mount, the loader says only that it failed to map a segment.
static void explain_failure(const char *path, GError **error) {
    struct statvfs mount;
    g_autofree char *folder = g_path_get_dirname(path);
    if (statvfs(path, &mount) == 0 && mount.f_flag & ST_NOEXEC)
        (void)FAIL(error,
                   "cannot load code from %s, since its file system is mounted noexec "
                   "(VMDUEL_CACHE names another folder for the cache)",
                   folder);
    else
        (void)FAIL(error, "cannot load a library: %s", dlerror());
}

void *library_open(const char *path, const char *symbol, void **handle, GError **error) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *address = library ? dlsym(library, symbol) : NULL;
    if (!address) {
        explain_failure(path, error);
        if (library)
            dlclose(library);
    } else if (handle) {
        *handle = library;
    }
    return address;
}
