#include "vms/native/native.h"

#include "vms/native/emit.h"

#include <dlfcn.h>

#define PRELUDE "vms/native/prelude.h"

// No call may become a jump, or endless recursion would never trap; no endless loop may vanish. A
// product is rounded before it is added, and a square root sets no errno. A debugger gets lines
// only, since following the variables makes a build nearly half as long again.
#define SHARED_FLAGS                                                                               \
    "-O2", "-gdwarf-4", "-g1", "-fno-optimize-sibling-calls", "-fno-finite-loops",                 \
        "-ffp-contract=off", "-fno-math-errno"

typedef struct {
    void *library;
    void (*entry)(Guest *guest);
} Native;

static const char *const *flags_for(const Engine *engine) {
    static const char *const checked[] = {SHARED_FLAGS, NULL};
    static const char *const guarded[] = {SHARED_FLAGS, "-DGUEST_GUARD=1", NULL};
    return engine->options.vm.guard ? guarded : checked;
}

GStrv native_flags(const Engine *engine) {
    return g_strdupv((char **)flags_for(engine));
}

static char *make_source(const Engine *engine, const Module *module, uint64_t memory_size,
                         Phases *phases, GError **error) {
    g_autoptr(IrProgram) ir = engine_optimise(engine, module, phases, error);
    if (!ir)
        return NULL;
    char *source =
        native_emit(ir, &(EmitTarget){PRELUDE, module->environment.is_paged, memory_size});
    phases_mark(phases, "emit C");
    return source;
}

char *native_source(const Engine *engine, const Module *module, const CompileOptions *options) {
    return make_source(engine, module, options->memory_size, NULL, NULL);
}

// `sources` is the program's C and then NULL.
static LibraryRecipe recipe_for(const Engine *engine, const char *const *sources) {
    static const char *const headers[] = {PRELUDE, NULL};
    return (LibraryRecipe){.compiler = engine->options.vm.compiler,
                           .label = "native",
                           .sources = sources,
                           .flags = flags_for(engine),
                           .headers = headers};
}

bool native_build(const Engine *engine, const Module *module, uint64_t memory_size,
                  const unsigned *layouts, unsigned count, GError **error) {
    g_autofree char *source = make_source(engine, module, memory_size, NULL, error);
    LibraryRecipe recipe = recipe_for(engine, (const char *[]){source, NULL});
    g_auto(GStrv) paths = source ? library_build(&recipe, layouts, count, error) : NULL;
    return paths != NULL;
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
    g_autofree char *source =
        make_source(engine, executable->module, options->memory_size, phases, error);
    if (!source)
        return false;
    // Finding a library in the cache is not compiling it, so the time is that of a real build.
    LibraryRecipe recipe = recipe_for(engine, (const char *[]){source, NULL});
    uint64_t nanoseconds = 0;
    recipe.nanoseconds = &nanoseconds;
    g_auto(GStrv) path = library_build(&recipe, &options->layout, 1, error);
    phases_add(phases, "host compiler", nanoseconds);
    Native native = {0};
    native.entry = path ? library_open(*path, "native_entry", &native.library, error) : NULL;
    if (!native.entry)
        return false;
    executable->state = g_memdup2(&native, sizeof native);
    executable->run = run;
    executable->free_state = free_state;
    return true;
}
