#include "vms/runtime/module.h"

#include "compiler/support/error.h"
#include "compiler/support/paths.h"
#include "compiler/support/strv.h"
#include "vms/runtime/cache.h"
#include "vms/runtime/module_key.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sched.h>
#include <sys/file.h>

// Each layout moves the code by whole cache lines, and by a quarter of one more.
enum { PADDING_PER_LAYOUT = 21 * 64 + 16 };

typedef struct {
    const char *entry, *source;
    int index; // among the recipe's sources, or -1 for padding
    char *object;
    GError *error;
} Unit;

typedef struct {
    const ModuleRecipe *recipe;
    const char *folder;
    Unit *units;
    int unit_count;
    int next_unit; // shared by the workers
} Build;

// Has the compiler make a cache entry. It writes under a name of its own, so that a command beside
// this one, or after this one is killed, never sees half a file.
static char *produce(const Build *build, const char *entry, GStrvBuilder *arguments,
                     GError **error) {
    g_autofree char *path = g_build_filename(build->folder, entry, NULL);
    g_autofree char *partial = g_strdup_printf("%s.%08x.partial", path, g_random_int());
    if (build->recipe->flags)
        strv_builder_add_all(arguments, (const char **)build->recipe->flags);
    STRV_BUILDER_ADD(arguments, "-fPIC", "-o", partial);
    g_auto(GStrv) command = g_strv_builder_end(arguments);
    g_autofree char *output =
        host_compiler_run(build->recipe->compiler, (const char *const *)command, error);
    if (output && g_rename(partial, path) == 0)
        return g_steal_pointer(&path);
    if (output)
        (void)FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
    g_remove(partial);
    return NULL;
}

static char *keep_source(const ModuleRecipe *recipe, const Unit *unit, GError **error) {
    g_autofree char *entry = g_strconcat(unit->entry, ".c", NULL);
    char *path = cache_find(entry);
    if (path)
        return path;
    g_autofree char *written = recipe->write_source && unit->index >= 0
                                   ? recipe->write_source(unit->index, recipe->context)
                                   : NULL;
    const char *source = written ? written : unit->source;
    return cache_store(entry, source, strlen(source), error);
}

static void compile_unit(const Build *build, Unit *unit) {
    g_autofree char *entry = g_strconcat(unit->entry, ".o", NULL);
    unit->object = cache_find(entry);
    g_autofree char *source = unit->object ? NULL : keep_source(build->recipe, unit, &unit->error);
    if (!source)
        return;
    g_autofree char *root = paths_data("");
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    STRV_BUILDER_ADD(arguments, "-c", source, "-iquote", root);
    unit->object = produce(build, entry, arguments, &unit->error);
}

static void *compile_units(void *context) {
    Build *build = context;
    for (int i; (i = g_atomic_int_add(&build->next_unit, 1)) < build->unit_count;)
        compile_unit(build, &build->units[i]);
    return NULL;
}

// The caller may be pinned to one core for timing. The kernel narrows a request for every core to
// those that this process may have.
static void compile_on_all_cores(Build *build) {
    cpu_set_t before;
    cpu_set_t widest;
    memset(&widest, 0xff, sizeof widest);
    bool widened = sched_getaffinity(0, sizeof before, &before) == 0 &&
                   sched_setaffinity(0, sizeof widest, &widest) == 0 &&
                   sched_getaffinity(0, sizeof widest, &widest) == 0;
    int workers = widened ? MIN(CPU_COUNT(&widest), build->unit_count) : 1;
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (int i = 1; i < workers; i++)
        g_ptr_array_add(threads, g_thread_new("compile", compile_units, build));
    compile_units(build);
    for (unsigned i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
    if (widened)
        sched_setaffinity(0, sizeof before, &before);
}

static char *link_units(const Build *build, const char *entry, GError **error) {
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    for (int i = 0; i < build->unit_count; i++) {
        if (build->units[i].error) {
            g_propagate_error(error, g_error_copy(build->units[i].error));
            return NULL;
        }
        g_strv_builder_add(arguments, build->units[i].object);
    }
    // Without -Bsymbolic, one object would reach another's functions through the PLT.
    STRV_BUILDER_ADD(arguments, "-shared", "-Wl,-Bsymbolic", "-Wl,-z,now");
    if (build->recipe->compiler->is_clang)
        g_strv_builder_add(arguments, "-Qunused-arguments");
    return produce(build, entry, arguments, error);
}

static void shuffle(Unit *units, int count, unsigned seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (int i = count - 1; i > 0; i--) {
        int other = g_rand_int_range(random, 0, i + 1);
        Unit unit = units[i];
        units[i] = units[other];
        units[other] = unit;
    }
}

static char *compile_and_link(const ModuleRecipe *recipe, const ModuleKey *key, const char *folder,
                              GError **error) {
    int count = (int)g_strv_length(key->sources);
    g_autofree Unit *units = g_new0(Unit, count + 1);
    for (int i = 0; i < count; i++)
        units[i + 1] = (Unit){.entry = key->sources[i], .source = recipe->sources[i], .index = i};
    Build build = {recipe, folder, units + 1, count, 0};

    g_autofree char *padding =
        g_strdup_printf("__asm__(\".text\\n.skip %u\");\n", recipe->layout * PADDING_PER_LAYOUT);
    g_autofree char *padding_entry = module_key_source(key, "padding", padding);
    if (recipe->layout > 0) {
        shuffle(units + 1, count, recipe->layout);
        units[0] = (Unit){.entry = padding_entry, .source = padding, .index = -1};
        build.units = units;
        build.unit_count++;
    }

    compile_on_all_cores(&build);
    char *path = link_units(&build, key->module, error);
    for (int i = 0; i <= count; i++) {
        g_free(units[i].object);
        g_clear_error(&units[i].error);
    }
    return path;
}

// Commands that want the same objects take turns, by a lock on the first source. That only saves
// work: the cache stays whole on a file system without locks.
static char *build_in_turn(const ModuleRecipe *recipe, const ModuleKey *key, GError **error) {
    g_autofree char *folder = cache_folder(error);
    Unit first = {.entry = key->sources[0], .source = recipe->sources[0]};
    g_autofree char *source = folder ? keep_source(recipe, &first, error) : NULL;
    if (!source)
        return NULL;
    int lock = open(source, O_RDONLY | O_CLOEXEC);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    char *path = cache_find(key->module);
    if (!path)
        path = compile_and_link(recipe, key, folder, error);
    if (lock >= 0)
        close(lock);
    return path;
}

char *module_build(const ModuleRecipe *recipe, GError **error) {
    g_auto(ModuleKey) key = {0};
    if (!module_key_init(&key, recipe, error))
        return NULL;
    char *path = cache_find(key.module);
    return path ? path : build_in_turn(recipe, &key, error);
}

void *module_open(const char *path, const char *symbol, void **handle, GError **error) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *address = library ? dlsym(library, symbol) : NULL;
    if (!address) {
        (void)FAIL(error, "cannot load a module: %s", dlerror());
        if (library)
            dlclose(library);
    } else if (handle) {
        *handle = library;
    }
    return address;
}

void *module_load(const ModuleRecipe *recipe, const char *symbol, GError **error) {
    g_autofree char *path = module_build(recipe, error);
    return path ? module_open(path, symbol, NULL, error) : NULL;
}
