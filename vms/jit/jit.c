#include "vms/jit/jit.h"

#include "compiler/ir/batches.h"
#include "support/error.h"
#include "support/paths.h"
#include "vms/jit/backend.h"
#include "vms/kind/kept.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

// A smaller program compiles in a fraction of a second, and is not worth a file.
enum { LEAST_KEPT_VALUES = 1000 };

typedef struct {
    JitUnit *unit;
    JitEntry entry;
    JitTarget target;
    JitReport report;
} Compiled;

static const JitBackend *backend;

const char *jit_phase_name(JitPhase phase) {
    static const char *const names[] = {"Generation", "Inlining", "Optimization", "Emission"};
    return names[phase];
}

static bool explain_load_failure(const char *cause, GError **error) {
    if (strstr(cause, g_strerror(ENOENT)))
        return FAIL(error, "the JIT needs LLVM 19 (on Debian, apt-get install libllvm19): %s",
                    cause);
    struct rlimit limit = {0};
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return FAIL(error, "cannot load the JIT: %s", cause);
    g_autofree char *amount = g_format_size_full(limit.rlim_cur, G_FORMAT_SIZE_IEC_UNITS);
    return FAIL(error, "cannot load the JIT in %s of address space (see ulimit -v): %s", amount,
                cause);
}

bool jit_load(GError **error) {
    if (backend)
        return true;
    g_autofree char *path = paths_home(JIT_BACKEND_FILE);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return FAIL(error, "this vmduel was built without its JIT: install LLVM 19 (on Debian, "
                           "apt-get install llvm-19-dev) and run make again");
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const JitBackend *loaded = library ? dlsym(library, JIT_BACKEND_SYMBOL) : NULL;
    if (!loaded)
        return explain_load_failure(dlerror(), error);
    if (!loaded->start(error))
        return false;
    backend = loaded;
    return true;
}

// perf looks for the file under exactly this name.
static FILE *open_perf_map(GError **error) {
    g_autofree char *path = g_strdup_printf("/tmp/perf-%d.map", getpid());
    static int mode = O_TRUNC; // an earlier process of the same number may have left one
    int descriptor = open(path, mode | O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0644);
    FILE *map = descriptor >= 0 ? fdopen(descriptor, "a") : NULL;
    if (!map)
        (void)FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
    mode = O_APPEND;
    return map;
}

static void end_phase(Compiled *compiled, JitPhase phase, Phases *phases) {
    uint64_t began = phases->last_mark;
    phases_mark(phases, jit_phase_name(phase));
    compiled->report.nanoseconds[phase] = phases->last_mark - began;
}

static void generate(Compiled *compiled, const IrProgram *program) {
    g_autoptr(Types) types = types_infer(program);
    compiled->unit = backend->generate(program, types, &compiled->target);
}

static bool improve(Compiled *compiled, Phases *phases, GError **error) {
    if (compiled->target.inlining) {
        if (!backend->inline_calls(compiled->unit, error))
            return false;
        end_phase(compiled, JIT_INLINING, phases);
    }
    if (compiled->target.optimization) {
        if (!backend->optimize(compiled->unit, error))
            return false;
        end_phase(compiled, JIT_OPTIMIZATION, phases);
    }
    return true;
}

static void run(void *state, Guest *guest) {
    ((Compiled *)state)->entry(guest);
}

static void free_state(void *state) {
    g_clear_pointer(&((Compiled *)state)->unit, backend->free);
    g_free(state);
}

static char *name_in_cache(const Executable *executable, const CompileOptions *options) {
    const JitTarget *target = &((const Compiled *)executable->state)->target;
    g_autofree char *host = backend->describe_host();
    g_autofree char *recipe =
        g_strdup_printf("%s %u %" G_GUINT64_FORMAT " %d %d %d %u", host, executable->engine->lacks,
                        target->is_paged ? 0 : target->memory_size, target->guard, target->inlining,
                        target->optimization, target->padding);
    return kept_name("jit", executable->engine, executable->module, options, recipe);
}

static bool compile(Executable *executable, const CompileOptions *options, FILE *perf_map,
                    GError **error) {
    Compiled *compiled = executable->state;
    Phases *phases = &executable->phases;
    phases_start(phases);
    g_autoptr(IrProgram) ir = engine_optimise(executable->engine, executable->module,
                                              executable_phases(executable, options), error);
    if (!ir)
        return false;
    compiled->report.functions = ir->function_count;
    compiled->target.is_kept = options->is_untimed && ir_program_size(ir) >= LEAST_KEPT_VALUES;
    generate(compiled, ir);
    end_phase(compiled, JIT_GENERATION, phases);
    if (!improve(compiled, phases, error) ||
        !(compiled->entry = backend->emit(compiled->unit, perf_map, error)))
        return false;
    end_phase(compiled, JIT_EMISSION, phases);
    return true;
}

static bool find_or_compile(Executable *executable, const CompileOptions *options, FILE *perf_map,
                            GError **error) {
    Compiled *compiled = executable->state;
    g_autofree char *name = name_in_cache(executable, options);
    g_autoptr(GBytes) saved = kept_read(name);
    if (saved && (compiled->unit = backend->restore(saved, perf_map, &compiled->entry)))
        return true;
    if (!compile(executable, options, perf_map, error))
        return false;
    if (compiled->target.is_kept) {
        g_autoptr(GBytes) product = backend->save(compiled->unit);
        kept_write(name, product);
    }
    return true;
}

bool jit_prepare_with(Executable *executable, const CompileOptions *options, JitOptions jit_options,
                      GError **error) {
    const Engine *engine = executable->engine;
    FILE *perf_map = NULL;
    if (!jit_load(error) || (engine->settings.perf_map && !(perf_map = open_perf_map(error))))
        return false;
    Compiled *compiled = executable->state = g_new(Compiled, 1);
    *compiled = (Compiled){
        .target = {.is_paged = executable->module->environment.is_paged,
                   .memory_size = options->memory_size,
                   .guard = engine->options.vm.guard,
                   .inlining = jit_options.inlining,
                   .optimization = jit_options.optimization,
                   .padding = options->layout * LIBRARY_UNALIGNED_STEP},
        .report = {.options = jit_options},
    };
    executable->run = run;
    executable->free_state = free_state;
    bool is_ready = find_or_compile(executable, options, perf_map, error);
    if (perf_map)
        (void)fclose(perf_map);
    return is_ready;
}

bool jit_prepare(Executable *executable, const CompileOptions *options, GError **error) {
    return jit_prepare_with(executable, options, (JitOptions){true, true}, error);
}

const JitReport *jit_report(const Executable *executable) {
    return executable->run == run ? &((const Compiled *)executable->state)->report : NULL;
}

// ORC consumed the executable's own LLVM IR, so this makes it again.
char *jit_llvm_ir(const Executable *executable, bool final, GError **error) {
    g_autoptr(IrProgram) ir = engine_optimise(executable->engine, executable->module, NULL, error);
    if (!ir)
        return NULL;
    Compiled again = {.target = ((const Compiled *)executable->state)->target};
    generate(&again, ir);
    Phases unused = {0};
    char *text = !final || improve(&again, &unused, error) ? backend->print(again.unit) : NULL;
    backend->free(again.unit);
    return text;
}
