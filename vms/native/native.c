#include "vms/native/native.h"

#include "vms/native/emit.h"
#include "vms/runtime/cache.h"

#include <dlfcn.h>
#include <inttypes.h>

#define PRELUDE "vms/native/prelude.h"

// No call may become a jump, or endless recursion would never trap; no endless loop may vanish.
#define SHARED_FLAGS "-O2", "-g", "-gdwarf-4", "-fno-optimize-sibling-calls", "-fno-finite-loops"

typedef struct {
    void *library;
    void (*entry)(Guest *guest);
} Native;

const char *const *native_flags(const Engine *engine) {
    static const char *const checked[] = {SHARED_FLAGS, NULL};
    static const char *const guarded[] = {SHARED_FLAGS, "-DGUEST_GUARD=1", NULL};
    return engine->guard ? guarded : checked;
}

static char *make_source(const Engine *engine, const Program *program,
                         const CompileOptions *options, Phases *phases, GError **error) {
    g_autoptr(IrProgram) ir =
        ir_compile(program, &(OptOptions){.level = engine->level, .phases = phases}, error);
    if (!ir)
        return NULL;
    char *source = native_emit(ir, options->memory_size, PRELUDE);
    phases_mark(phases, "emit C");
    return source;
}

char *native_source(const Engine *engine, const Program *program, const CompileOptions *options) {
    return make_source(engine, program, options, NULL, NULL);
}

// Finding a module in the cache is not compiling it, so the first build's time is kept beside it.
static uint64_t first_build_time(const char *module, uint64_t this_time) {
    g_autofree char *name = g_path_get_basename(module);
    g_autofree char *entry = g_strconcat(name, ".ns", NULL);
    g_autofree char *path = cache_find(entry);
    g_autofree char *text = NULL;
    if (path && g_file_get_contents(path, &text, NULL, NULL))
        return g_ascii_strtoull(text, NULL, 10);
    text = g_strdup_printf("%" PRIu64 "\n", this_time);
    g_free(cache_store(entry, text, strlen(text), NULL));
    return this_time;
}

static void run(void *state, Guest *guest) {
    ((Native *)state)->entry(guest);
}

static void free_state(void *state) {
    dlclose(((Native *)state)->library);
    g_free(state);
}

bool native_prepare(Executable *executable, const CompileOptions *options, GError **error) {
    const Engine *engine = executable->engine;
    Phases *phases = &executable->phases;
    phases_start(phases);
    g_autofree char *source = make_source(engine, executable->program, options, phases, error);
    if (!source)
        return false;
    ModuleRecipe recipe = {
        .compiler = engine->compiler,
        .label = "native",
        .sources = (const char *[]){source, NULL},
        .flags = native_flags(engine),
        .headers = (const char *[]){PRELUDE, NULL},
    };
    g_autofree char *path = module_build(&recipe, error);
    if (!path)
        return false;
    phases_add(phases, "host compiler",
               first_build_time(path, clock_nanoseconds() - phases->last_mark));

    recipe.layout = options->layout;
    g_autofree char *laid_out = module_build(&recipe, error);
    Native native = {0};
    native.entry = laid_out ? module_open(laid_out, "native_entry", &native.library, error) : NULL;
    if (!native.entry)
        return false;
    executable->state = g_memdup2(&native, sizeof native);
    executable->run = run;
    executable->free_state = free_state;
    return true;
}
