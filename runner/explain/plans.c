// What the engines that are not plain bytecode do with a program.
#include "runner/explain/explanation.h"

#include "runner/cli/command.h"
#include "runner/cli/format.h"
#include "runner/cli/terminal.h"
#include "vms/interpreter/interpreter.h"
#include "vms/jit/auto.h"
#include "vms/native/native.h"

static void print_step(const char *step, bool is_taken, const char *option, double threshold) {
    printf("  %s: %s (--%s %.0f)\n", step, is_taken ? "yes" : "no", option, threshold);
}

static void print_decision(const Explanation *explanation) {
    const Engine *engine = explanation->engine;
    AutoDecision decision =
        auto_decide(engine, explanation->executable->module, &explanation->options);
    int64_t size = explanation->options.input_size;
    g_autofree char *bytes = format_count(size < 0 ? AUTO_ASSUMED_INPUT_SIZE : (uint64_t)size);
    printf("  Estimated cost: %.0f, for %s byte%s of input%s\n", decision.cost, bytes,
           size == 1 ? "" : "s", size < 0 ? " (assumed)" : "");
    if (decision.size > AUTO_SMALL_SIZE) {
        g_autofree char *values = format_count(decision.size);
        printf("  For a program of %s values, it counts as %.0f to compile, and %.0f to inline and "
               "optimize\n",
               values, decision.compile_cost, decision.optimize_cost);
    }
    print_step("Compile", decision.compiles, "jit-above-cost", engine->settings.jit_above_cost);
    print_step("Inline", decision.options.inlining, "jit-inline-above-cost",
               engine->settings.jit_inline_above_cost);
    print_step("Optimize", decision.options.optimization, "jit-optimize-above-cost",
               engine->settings.jit_optimize_above_cost);
    if (decision.compiles)
        puts("  Decision: compile with the JIT");
    else
        printf("  Decision: interpret on %s\n", interpreter_of(engine)->isa->name);
}

static void print_report(const JitReport *report, bool with_times) {
    printf("  Functions: %u\n  Options: Inlining %s, Optimization %s\n", report->functions,
           report->options.inlining ? "true" : "false",
           report->options.optimization ? "true" : "false");
    if (!with_times)
        return;
    uint64_t total = 0;
    fputs("  Timing: ", stdout);
    for (JitPhase phase = 0; phase < JIT_PHASE_COUNT; phase++) {
        printf("%s %.3f ms, ", jit_phase_name(phase), (double)report->nanoseconds[phase] / 1e6);
        total += report->nanoseconds[phase];
    }
    printf("Total %.3f ms\n", (double)total / 1e6);
}

static void print_tree(G_GNUC_UNUSED const Explanation *explanation) {
    puts("  It walks the syntax tree, so there is no code to list.");
}

static void print_ir(G_GNUC_UNUSED const Explanation *explanation) {
    puts("  It evaluates the IR, which --ir lists.");
}

static void print_c(const Explanation *explanation) {
    g_autofree char *source =
        native_source(explanation->engine, explanation->executable->module, &explanation->options);
    fputs(source, stdout);
}

// What there is to say of each kind of engine, besides bytecode and the JIT's report.
static const struct {
    const char *kind;
    void (*print)(const Explanation *explanation);
} plans[] = {{"tree", print_tree}, {"ir", print_ir}, {"native", print_c}, {"auto", print_decision}};

void plan_print(const Explanation *explanation) {
    if (engine_isa(explanation->engine))
        return;
    terminal_print(stdout, STYLE_BOLD, "%s", explanation->label);
    putchar('\n');
    for (size_t i = 0; i < G_N_ELEMENTS(plans); i++)
        if (g_str_equal(plans[i].kind, engine_kind_name(explanation->engine)))
            plans[i].print(explanation);
    const JitReport *report = jit_report(explanation->executable);
    if (report)
        print_report(report, explanation->has_run);
    putchar('\n');
}

static bool names_phase(const char *pass, JitPhase phase) {
    return pass && g_ascii_strcasecmp(pass, jit_phase_name(phase)) == 0;
}

bool plan_print_ir(const Explanation *explanation, const char *pass, const char *only,
                   GError **error) {
    const Executable *executable = explanation->executable;
    if (!(explanation->engine->kind->choices & 1U << CHOICE_LEVEL))
        return FAIL_USAGE(error, "%s walks the syntax tree, and has no IR", explanation->label);
    bool is_generated = names_phase(pass, JIT_GENERATION);
    if (jit_report(executable) && (!pass || is_generated || names_phase(pass, JIT_OPTIMIZATION))) {
        if (only)
            return FAIL_USAGE(error, "--function does not apply to LLVM's IR");
        g_autofree char *text = jit_llvm_ir(executable, !is_generated, error);
        if (text)
            printf("; %s\n%s\n", explanation->label, text);
        return text != NULL;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    OptOptions options = {.level = explanation->engine->options.level,
                          .lacks = explanation->engine->lacks,
                          .verify = true,
                          .dump_after = pass ?: "finish",
                          .dump_only = only,
                          .dump = text};
    g_autoptr(IrProgram) program = ir_compile(executable->module, &options, error);
    if (program)
        printf("// %s\n%s\n", explanation->label, text->str);
    return program != NULL;
}
