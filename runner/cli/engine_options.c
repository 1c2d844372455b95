#include "runner/cli/engine_options.h"

#include "runner/cli/command.h"
#include "runner/cli/terminal.h"
#include "runner/measure/subject.h"

#include <math.h>

static char **training_lists;
static double above_cost = NAN, inline_above_cost = NAN, optimize_above_cost = NAN;
static gboolean perf_map;

const GOptionEntry engine_options[] = {
    OPTION(FILENAME_ARRAY, "train", training_lists,
           "Mine fusions on the set vmc or mixed, or on these workloads or programs", "A,B,..."),
    OPTION(DOUBLE, "jit-above-cost", above_cost,
           "auto compiles above this estimated cost; -1 for never", "COST"),
    OPTION(DOUBLE, "jit-inline-above-cost", inline_above_cost,
           "auto also inlines above this cost; -1 for never", "COST"),
    OPTION(DOUBLE, "jit-optimize-above-cost", optimize_above_cost,
           "auto also optimises above this cost; -1 for never", "COST"),
    FLAG_OPTION("perf-map", perf_map, "Name the JIT's code in /tmp/perf-PID.map"),
    {0},
};

static const char *const *training_words(void) {
    static char **words;
    if (training_lists && !words) {
        g_autofree char *joined = g_strjoinv(",", training_lists);
        words = g_strsplit(*joined ? joined : ",", ",", -1);
    }
    return (const char *const *)words;
}

static TrainingKind training_kind(void) {
    const char *const *words = training_words();
    return !words                                       ? TRAINING_UNSETTLED
           : words[1]                                   ? TRAINING_NAMED
           : g_str_equal(words[0], TRAINING_VMC_NAME)   ? TRAINING_VMC
           : g_str_equal(words[0], TRAINING_MIXED_NAME) ? TRAINING_MIXED
                                                        : TRAINING_NAMED;
}

const char *const *engine_options_training(void) {
    return training_kind() == TRAINING_NAMED ? training_words() : NULL;
}

// Each workload counts once, on its first full-sized case.
static bool add_training(GArray *training, const char *name, GError **error) {
    g_autoptr(Workload) workload = workload_open(name, NULL, error);
    if (!workload)
        return false;
    g_autoptr(GPtrArray) cases = workload_cases(workload, false);
    g_autoptr(Subject) subject = subject_without_input(workload, cases->pdata[0], error);
    if (!subject)
        return false;
    if (subject->module->reads_input && !subject->module->invocation.binary && !workload->has_input)
        return FAIL(
            error, "%s calls read(), so --train needs a workload script that gives it input", name);
    if (!(subject->input = workload_input(workload, cases->pdata[0], error)))
        return false;
    terminal_warn_of(subject->module);
    TrainingProgram program = {g_steal_pointer(&subject->module), g_steal_pointer(&subject->input),
                               subject->memory_size};
    g_array_append_val(training, program);
    return true;
}

static void override(double *setting, double given) {
    if (!isnan(given))
        *setting = given;
}

const EngineSettings *engine_options_settings(GError **error) {
    static EngineSettings settings;
    static bool is_ready;
    if (is_ready)
        return &settings;
    settings = engine_default_settings();
    override(&settings.jit_above_cost, above_cost);
    override(&settings.jit_inline_above_cost, inline_above_cost);
    override(&settings.jit_optimize_above_cost, optimize_above_cost);
    settings.perf_map = perf_map;
    const char *const *names = engine_options_training();
    settings.training.kind = training_kind();
    if (names)
        settings.training.named = g_array_new(FALSE, FALSE, sizeof(TrainingProgram));
    for (; names && *names; names++)
        if (!add_training(settings.training.named, *names, error))
            return NULL;
    is_ready = true;
    return &settings;
}

static void warn_of_fallback(void) {
    static GError *cause;
    if (!cause && !c_programs_check(&cause))
        terminal_warning("fusions are mined on VMC programs only, as with --train vmc, since those "
                         "in C cannot be compiled: %s",
                         cause->message);
}

Engine *engine_options_open(const char *name, Languages languages, GError **error) {
    const EngineSettings *given = engine_options_settings(error);
    if (!given)
        return NULL;
    EngineSettings settings = *given;
    settings.languages = languages;
    Engine *engine = engine_new(name, &settings, error);
    if (engine && engine->settings.training.kind == TRAINING_FALLBACK)
        warn_of_fallback();
    return engine;
}
