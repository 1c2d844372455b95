// Measures what each pass of O2 is worth: the steps and the code size of the training programs
// without it, against those with it. Usage: worth ENGINE,... [PASS]...
#include "compiler/back/backend.h"
#include "runner/cli/table.h"
#include "vms/engine/defaults.h"
#include "vms/engine/engine.h"
#include "vms/interpreter/interpreter.h"
#include "vms/interpreter/profile.h"
#include "vms/mine/training.h"

#include <math.h>

// Sums of logarithms, and then their means.
typedef struct {
    double steps, bytes;
} Score;

typedef struct {
    GPtrArray *engines, *variants; // a variant is a pass to skip, or "O0", "O1" or "O2"
    Score *scores;                 // by variant, then by engine
    unsigned program_count;
} Study;

static OptOptions options_of(const char *variant) {
    bool is_level = variant[0] == 'O';
    return (OptOptions){.level = is_level ? variant[1] - '0' : OPT_O2,
                        .skip = is_level ? NULL : variant};
}

static bool score(const TrainingExample *example, const IrProgram *ir, const Engine *engine,
                  Sandbox *sandbox, Score *sum, GError **error) {
    g_autoptr(Bytecode) bytecode =
        bytecode_compile(ir, interpreter_of(engine)->target, NULL, error);
    if (!bytecode)
        return false;
    Executable executable = {
        .engine = engine, .module = example->program->module, .bytecode = bytecode};
    executable_reset(&executable, sandbox);
    g_autoptr(Profile) profile = profile_run(&executable, sandbox, PROFILE_COUNTS, error);
    if (!profile)
        return false;
    sum->steps += log((double)profile->counts.steps);
    sum->bytes += log(bytecode->size);
    return profile->trap == TRAP_NONE ||
           FAIL(error, "a training program trapped: %s", trap_name(profile->trap));
}

static bool visit(const TrainingExample *example, void *context, GError **error) {
    Study *study = context;
    study->program_count++;
    const TrainingProgram *training = example->program;
    g_autoptr(Sandbox) sandbox =
        sandbox_new(&(SandboxOptions){.memory_size = training->memory_size,
                                      .input = training->input,
                                      .output_limit = SANDBOX_DEFAULT_OUTPUT_LIMIT},
                    error);
    if (!sandbox)
        return false;
    Score *sum = study->scores;
    for (unsigned i = 0; i < study->variants->len; i++) {
        OptOptions options = options_of(study->variants->pdata[i]);
        for (unsigned j = 0; j < study->engines->len; j++) {
            const Engine *engine = study->engines->pdata[j];
            options.lacks = engine->lacks;
            g_autoptr(IrProgram) ir = ir_compile(example->program->module, &options, error);
            if (!ir || !score(example, ir, engine, sandbox, sum++, error))
                return false;
        }
    }
    return true;
}

static void print(const Study *study) {
    g_autoptr(Table) table = table_new();
    table_column(table, ALIGN_LEFT, "steps, bytes");
    for (unsigned j = 0; j < study->engines->len; j++)
        table_column(table, ALIGN_RIGHT, ((Engine *)study->engines->pdata[j])->name);
    const Score *sum = study->scores;
    for (unsigned i = 0; i < study->variants->len; i++) {
        const char *variant = study->variants->pdata[i];
        table_cell(table, STYLE_PLAIN, "%s%s", options_of(variant).skip ? "without " : "", variant);
        for (const Score *base = study->scores; base < study->scores + study->engines->len;
             base++, sum++) {
            if (i == 0)
                table_cell(table, STYLE_PLAIN, "%.0f, %.0f", exp(sum->steps), exp(sum->bytes));
            else
                table_cell(table, STYLE_PLAIN, "%+.1f%%, %+.1f%%",
                           100 * expm1(sum->steps - base->steps),
                           100 * expm1(sum->bytes - base->bytes));
        }
    }
    table_print(table);
}

static bool measure(const char *engine_list, char **chosen, GError **error) {
    g_autoptr(GPtrArray) engines = g_ptr_array_new_with_free_func((GDestroyNotify)engine_free);
    g_auto(GStrv) names = g_strsplit(engine_list, ",", -1);
    for (char **name = names; *name; name++) {
        Engine *engine = engine_new(*name, NULL, error);
        if (!engine)
            return false;
        g_ptr_array_add(engines, engine);
        if (!engine_isa(engine) ||
            dispatch_styles[engine->options.vm.dispatch].form != FORM_BYTECODE)
            return FAIL(error, "%s does not run bytecode as it is", *name);
    }
    g_auto(GStrv) at_o0 = opt_pass_names(OPT_O0), passes = opt_pass_names(OPT_O2);
    g_autoptr(GPtrArray) variants = g_ptr_array_new();
    g_ptr_array_add(variants, "O2");
    if (!*chosen) {
        g_ptr_array_add(variants, "O1");
        g_ptr_array_add(variants, "O0");
    }
    for (char **pass = *chosen ? chosen : passes; *pass; pass++)
        if (!g_strv_contains((const char *const *)at_o0, *pass))
            g_ptr_array_add(variants, *pass);
    g_autofree Score *scores = g_new0(Score, variants->len * engines->len);
    Study study = {engines, variants, scores, 0};
    if (!training_visit(NULL, 0, visit, &study, error))
        return false;
    for (Score *sum = scores; sum < scores + variants->len * engines->len; sum++)
        *sum = (Score){sum->steps / study.program_count, sum->bytes / study.program_count};
    print(&study);
    return true;
}

int main(int count, char **arguments) {
    g_autofree char *engines =
        count > 1 && *arguments[1] ? g_strdup(arguments[1]) : defaults_get("bench");
    g_autoptr(GError) error = NULL;
    if (measure(engines, arguments + MIN(count, 2), &error))
        return 0;
    terminal_report(error);
    return 1;
}
