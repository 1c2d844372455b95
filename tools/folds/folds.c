// Cross-validates mining on the mixed training set. The programs in C are dealt into folds, and
// each fold is run with the rows that all the other programs give.
#include "runner/cli/table.h"
#include "vms/engine/defaults.h"
#include "vms/engine/engine.h"
#include "vms/interpreter/interpreter.h"
#include "vms/interpreter/profile.h"

#include <math.h>
#include <stdio.h>

enum { FOLDS = 4 };

// Sums over programs.
typedef struct {
    double log_steps, escapes; // the second dispatches, as a share of the steps
    unsigned count;
} Score;

typedef struct {
    const Engine *engine;
    Score *score;
} Trial;

static bool score_example(const TrainingExample *example, void *context, GError **error) {
    const Trial *trial = context;
    const TrainingProgram *program = example->program;
    const Engine *engine =
        program->module->has_offsets ? interpreter_with_offsets(trial->engine) : trial->engine;
    g_autoptr(Bytecode) bytecode =
        bytecode_compile(example->ir, interpreter_of(engine)->target, NULL, error);
    SandboxOptions options = {.memory_size = program->memory_size,
                              .input = program->input,
                              .output_limit = SANDBOX_DEFAULT_OUTPUT_LIMIT};
    g_autoptr(Sandbox) sandbox = bytecode ? sandbox_new(&options, error) : NULL;
    if (!sandbox)
        return false;
    Executable executable = {.engine = engine, .module = program->module, .bytecode = bytecode};
    executable_reset(&executable, sandbox);
    g_autoptr(Profile) profile = profile_run(&executable, sandbox, PROFILE_COUNTS, error);
    if (!profile)
        return false;
    double steps = (double)profile->counts.steps, instructions = 0;
    for (uint32_t i = 0; i < bytecode->instruction_count; i++)
        instructions += (double)profile->entries[i].executions;
    trial->score->log_steps += log(steps);
    trial->score->escapes += 1 - instructions / steps;
    trial->score->count++;
    return profile->trap == TRAP_NONE ||
           FAIL(error, "a training program trapped: %s", trap_name(profile->trap));
}

static bool score(const char *name, TrainingSet set, GArray *programs, Score *sum, GError **error) {
    EngineSettings settings = engine_default_settings();
    settings.training = set;
    g_autoptr(Engine) engine = engine_new(name, &settings, error);
    if (!engine)
        return false;
    if (!engine_isa(engine) || dispatch_styles[engine->options.vm.dispatch].form != FORM_BYTECODE)
        return FAIL(error, "%s does not run bytecode as it is", name);
    return training_visit(&(TrainingSet){.kind = TRAINING_NAMED, .named = programs}, engine->lacks,
                          score_example, &(Trial){engine, sum}, error);
}

// The programs in C whose turn is one of `folds`, which has a bit for each, and perhaps the rest.
static GArray *pick(const GArray *all, unsigned folds, bool with_vmc) {
    GArray *picked = g_array_new(false, false, sizeof(TrainingProgram));
    for (guint i = 0; i < all->len; i++) {
        const TrainingProgram *program = &g_array_index(all, TrainingProgram, i);
        if (program->module->invocation.binary ? folds >> i % FOLDS & 1 : with_vmc)
            g_array_append_val(picked, *program);
    }
    return picked;
}

static bool score_folds(const char *name, const GArray *all, Score *sum, GError **error) {
    for (unsigned fold = 0; fold < FOLDS; fold++) {
        g_autoptr(GArray) held = pick(all, 1U << fold, false),
                          rest = pick(all, ~(1U << fold), true);
        if (!score(name, (TrainingSet){.kind = TRAINING_NAMED, .named = rest}, held, sum, error))
            return false;
    }
    return true;
}

static void add_saving(Table *table, Score fused, Score bare) {
    table_cell(table, STYLE_PLAIN, "%.1f%%",
               100 * (1 - exp((fused.log_steps - bare.log_steps) / bare.count)));
}

static bool add_machine(Table *table, const char *name, const GArray *all, GError **error) {
    static const TrainingSet vmc = {.kind = TRAINING_VMC}, mixed = {.kind = TRAINING_MIXED};
    g_autoptr(GArray) in_c = pick(all, ~0U, false), in_vmc = pick(all, 0, true);
    g_autofree char *unfused = g_strconcat(name, ":nofuse", NULL);
    struct {
        Score bare, vmc, held_back, mixed;
    } c = {0}, v = {0};
    if (!score(unfused, vmc, in_c, &c.bare, error) || !score(name, vmc, in_c, &c.vmc, error) ||
        !score_folds(name, all, &c.held_back, error) ||
        !score(name, mixed, in_c, &c.mixed, error) ||
        !score(unfused, vmc, in_vmc, &v.bare, error) || !score(name, vmc, in_vmc, &v.vmc, error) ||
        !score(name, mixed, in_vmc, &v.mixed, error))
        return false;
    table_cell(table, STYLE_PLAIN, "%s", name);
    add_saving(table, c.vmc, c.bare);
    add_saving(table, c.held_back, c.bare);
    add_saving(table, c.mixed, c.bare);
    table_cell(table, STYLE_PLAIN, "%.1f%% to %.1f%%", 100 * c.bare.escapes / c.bare.count,
               100 * c.held_back.escapes / c.held_back.count);
    add_saving(table, v.vmc, v.bare);
    add_saving(table, v.mixed, v.bare);
    return true;
}

static bool measure(const char *engine_list, GError **error) {
    TrainingSet set = {.kind = TRAINING_MIXED};
    g_autoptr(GArray) all =
        training_set_settle(&set, true, error) ? training_set_load(&set, error) : NULL;
    g_auto(GStrv) names = g_strsplit(engine_list, ",", -1);
    g_autoptr(Table) table = table_new();
    table_column(table, ALIGN_LEFT, "steps saved");
    table_columns(table, ALIGN_RIGHT, "C: vmc", "held back", "mixed", "escapes", "VMC: vmc",
                  "mixed");
    for (char **name = names; *name; name++)
        if (!all || !add_machine(table, *name, all, error))
            return false;
    table_print(table);
    return true;
}

int main(int count, char **arguments) {
    g_autofree char *engines =
        count > 1 && *arguments[1] ? g_strdup(arguments[1]) : defaults_get("bench");
    g_autoptr(GError) error = NULL;
    if (measure(engines, &error))
        return 0;
    fprintf(stderr, "folds: %s\n", error->message);
    return 1;
}
