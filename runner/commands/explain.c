// `vmduel explain`: the code that a program becomes and, on request, where its time goes.
#include "runner/cli/engine_options.h"
#include "runner/cli/format.h"
#include "runner/cli/terminal.h"
#include "runner/commands/commands.h"
#include "runner/explain/explanation.h"
#include "support/files.h"
#include "support/suggest.h"
#include "vms/engine/defaults.h"
#include "vms/engine/label.h"

static struct {
    char *engines, *pass, *function, *which, *input, *memory;
    gboolean analyze, ir, all;
} given;

static const GOptionEntry options[] = {
    TEXT_OPTION("on", given.engines, "The engines, shown side by side", "A,B,..."),
    FLAG_OPTION("analyze", given.analyze,
                "Run the program, and show counts, modelled mispredictions and times"),
    FLAG_OPTION("ir", given.ir,
                "Show the optimised IR, or for the JIT LLVM's, instead of the code"),
    TEXT_OPTION("after", given.pass, "Show the IR after each run of this pass", "PASS"),
    TEXT_OPTION("function", given.function,
                "List only this function; * stands for any text, and ? for any character", "NAME"),
    FLAG_OPTION("all", given.all, "List all of a large program, and not only its hottest code"),
    TEXT_OPTION("case", given.which, "The workload's case (default: its first full one)", "NAME"),
    TEXT_OPTION("input", given.input, "The input of a program that has no script to make it",
                "FILE"),
    TEXT_OPTION("memory", given.memory,
                "The guest's memory (default: the workload's, or as for run)", "SIZE"),
    {0},
};

static const WorkloadCase *choose_case(const Workload *workload, GError **error) {
    g_autoptr(GPtrArray) full = workload_cases(workload, false);
    if (!given.which)
        return full->pdata[0];
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < workload->cases->len; i++) {
        const WorkloadCase *which = workload->cases->pdata[i];
        if (g_str_equal(which->name, given.which))
            return which;
        g_string_append_printf(names, "%s%s", i ? ", " : "", which->name);
    }
    g_set_error(error, VMDUEL_ERROR, ERROR_USAGE, "%s has no case '%s'; it has %s", workload->name,
                given.which, names->str);
    return NULL;
}

static Subject *load_subject(Workload *workload, const WorkloadCase *which, bool needs_input,
                             GError **error) {
    if (!parse_memory_size(given.memory, &workload->memory_size, error))
        return NULL;
    if (given.input && workload->has_input) {
        g_set_error(error, VMDUEL_ERROR, ERROR_USAGE,
                    "%s makes its own input, so --input does not apply", workload->name);
        return NULL;
    }
    g_autoptr(GBytes) input = NULL;
    if (given.input && !(input = files_read(given.input, SIZE_MAX, error)))
        return NULL;
    if (given.analyze || input || (needs_input && workload->has_input))
        return subject_new(workload, which, input, error);
    return subject_without_input(workload, which, error);
}

// Gives their labels.
static GStrv open_engines(GPtrArray *engines, Languages languages, bool *any_decides,
                          GError **error) {
    g_autofree char *list = given.engines ? g_strdup(given.engines) : defaults_get("run");
    g_auto(GStrv) names = g_strsplit(*list ? list : ",", ",", -1);
    for (char **name = names; *name; name++) {
        Engine *engine = engine_options_open(*name, languages, error);
        if (!engine)
            return NULL;
        g_ptr_array_add(engines, engine);
        *any_decides |= engine->kind->heeds_input;
    }
    return engine_labels((const char *const *)names, error);
}

static Wanted wanted(void) {
    return (Wanted){given.function, given.all};
}

static bool has_wanted_function(const GPtrArray *listed) {
    for (unsigned i = 0; i < listed->len; i++) {
        const Bytecode *bytecode = ((Explanation *)listed->pdata[i])->executable->bytecode;
        for (uint32_t j = 0; j < bytecode->function_count; j++)
            if (wanted_by_name(wanted(), bytecode->functions[j].name))
                return true;
    }
    return false;
}

static bool check_function(const Module *module, const char *name, GError **error) {
    const char *const *names = module->function_names;
    if (g_strv_contains(names, name))
        return true;
    for (const char *const *other = names; *other && !given.ir && !given.pass; other++)
        if (wanted_by_name(wanted(), *other))
            return true;
    g_autofree char *hint = suggest_hint(name, names);
    return FAIL_USAGE(error, "the program has no function '%s'%s", name, hint);
}

static void print_code(const Explanation *const *all, unsigned count) {
    g_autoptr(GPtrArray) listed = g_ptr_array_new();
    for (unsigned i = 0; i < count; i++) {
        plan_print(all[i]);
        if (all[i]->executable->bytecode)
            g_ptr_array_add(listed, (void *)all[i]);
    }
    if (!listed->len)
        return;
    if (given.function && !has_wanted_function(listed))
        terminal_note("%s has no code of its own: it is inlined or unused", given.function);
    if (!code_print((const Explanation *const *)listed->pdata, listed->len, wanted()))
        return;
    printf("This is %s of a large program. --function NAME lists any function, and --all lists "
           "all.\n\n",
           given.analyze ? "the hottest code" : "the start");
    for (unsigned i = 0; i < listed->len && !given.analyze; i++)
        totals_print_functions(listed->pdata[i], wanted());
}

static ExitStatus print_analysis(const Explanation *const *all, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        if (all[i]->profile) {
            totals_print_opcodes(all[i], wanted());
            totals_print_functions(all[i], wanted());
        }
    }
    totals_print_phases(all, count);
    totals_print_summary(all, count);
    fflush(stdout);
    ExitStatus status = STATUS_DONE;
    for (unsigned i = 0; i < count; i++) {
        if (all[i]->trap != TRAP_NONE) {
            bool exited = all[i]->trap == TRAP_EXIT;
            fprintf(stderr, "vmduel: %s on %s: %s\n", exited ? "failure" : "trap", all[i]->label,
                    all[i]->ending);
            status = exited ? STATUS_FAILED : STATUS_TRAPPED;
        }
    }
    return status;
}

static ExitStatus print(const Explanation *const *all, unsigned count, GError **error) {
    if (given.ir || given.pass) {
        for (unsigned i = 0; i < count; i++)
            if (!plan_print_ir(all[i], given.pass, given.function, error))
                return STATUS_FAILED;
    } else {
        print_code(all, count);
        if (!given.analyze)
            totals_print_summary(all, count);
    }
    return given.analyze ? print_analysis(all, count) : STATUS_DONE;
}

static ExitStatus explain(char **operands, GError **error) {
    g_autoptr(Workload) workload = workload_open(operands[0], NULL, error);
    const WorkloadCase *which = workload ? choose_case(workload, error) : NULL;
    if (!which)
        return STATUS_FAILED;
    g_autoptr(GPtrArray) engines = g_ptr_array_new_with_free_func((GDestroyNotify)engine_free);
    bool any_decides = false; // by the input's size
    g_auto(GStrv) labels =
        open_engines(engines, subject_language(which->program), &any_decides, error);
    if (!labels)
        return STATUS_FAILED;
    g_autoptr(Subject) subject = load_subject(workload, which, any_decides, error);
    if (!subject || (given.function && !check_function(subject->module, given.function, error)))
        return STATUS_FAILED;
    terminal_warn_of(subject->module);
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)explanation_free);
    for (unsigned i = 0; i < engines->len; i++) {
        Explanation *explanation = explanation_new(engines->pdata[i], labels[i], subject, error);
        if (!explanation)
            return STATUS_FAILED;
        g_ptr_array_add(all, explanation);
        if (given.analyze && !explanation_analyze(explanation, subject, error))
            return STATUS_FAILED;
    }
    return print((const Explanation *const *)all->pdata, all->len, error);
}

const Command explain_command = {
    .name = "explain",
    .operands = "PROG.vmc|PROG.wasm|PROG.c|WORKLOAD",
    .summary = "List the code that a program becomes, and where its time goes.",
    .examples = "  vmduel explain array-sum\n"
                "  vmduel explain array-sum --on s8,r16 --analyze\n"
                "  vmduel explain sort.vmc --analyze --input words.bin --function merge\n"
                "  vmduel explain parser.c --function 'json_*'\n"
                "  vmduel explain merge-sort --ir --after invert\n"
                "  vmduel explain maze --on auto\n",
    .options = options,
    .shared = SHARED_ENGINES,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = explain,
};
