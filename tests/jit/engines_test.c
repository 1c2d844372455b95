#include "compiler/front/front.h"
#include "tests/support/cli.h"
#include "tests/support/large_program.h"
#include "vms/conformance/conformance.h"
#include "vms/jit/auto.h"
#include "vms/native/native.h"

#include <criterion/criterion.h>
#include <glib/gstdio.h>
#include <unistd.h>

static Engine *engine;
static Module *module;
static Executable *executable;

static void clean_up(void) {
    g_clear_pointer(&executable, executable_free);
    g_clear_pointer(&module, module_free);
    g_clear_pointer(&engine, engine_free);
    cli_clean_up();
}

TestSuite(compiled, .fini = clean_up);

static const char FIBONACCI[] = "fn fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + "
                                "fibonacci(n - 2); }\n"
                                "fn main() { for (let c = read(); c != ~0; c = read()) "
                                "write(fibonacci(c & 7)); }\n";

static EngineSettings thresholds(double jit, double inlining, double optimization) {
    EngineSettings settings = engine_default_settings();
    settings.jit_above_cost = jit;
    settings.jit_inline_above_cost = inlining;
    settings.jit_optimize_above_cost = optimization;
    return settings;
}

static void compile(const char *name, EngineSettings settings, int64_t input_size) {
    clean_up();
    g_autoptr(GError) error = NULL;
    engine = engine_new(name, &settings, &error);
    module = vmc_parse("test.vmc", FIBONACCI, strlen(FIBONACCI), NULL);
    CompileOptions options = {.memory_size = 4096, .input_size = input_size};
    executable = engine ? engine_compile(engine, module, &options, &error) : NULL;
    cr_assert_not_null(executable, "%s", error ? error->message : "");
}

Test(compiled, the_jit_reports_its_phases_and_its_ir) {
    compile("jit", engine_default_settings(), 0);
    const JitReport *report = jit_report(executable);
    cr_assert_not_null(report);
    cr_expect_eq(report->functions, 2);
    for (JitPhase phase = 0; phase < JIT_PHASE_COUNT; phase++)
        cr_expect_gt(report->nanoseconds[phase], 0, "%s", jit_phase_name(phase));
    g_autofree char *generated = jit_llvm_ir(executable, false, NULL);
    g_autofree char *optimised = jit_llvm_ir(executable, true, NULL);
    cli_expect_text(generated, "i32 @vmc.fibonacci(");
    cr_expect_str_neq(generated, optimised);
}

Test(compiled, the_perf_map_covers_executable_memory) {
    EngineSettings settings = engine_default_settings();
    settings.perf_map = true;
    compile("jit", settings, 0);
    g_autofree char *path = g_strdup_printf("/tmp/perf-%d.map", getpid());
    g_autofree char *map = NULL;
    g_autofree char *mappings = NULL;
    cr_assert(g_file_get_contents(path, &map, NULL, NULL));
    g_remove(path);
    cr_assert(g_file_get_contents("/proc/self/maps", &mappings, NULL, NULL));
    cli_expect_text(map, " vmc.main\n");
    cli_expect_text(map, " vmc.fibonacci\n");

    g_auto(GStrv) lines = g_strsplit(g_strchomp(map), "\n", -1);
    g_auto(GStrv) regions = g_strsplit(g_strchomp(mappings), "\n", -1);
    for (char **line = lines; *line; line++) {
        char *rest;
        uint64_t start = g_ascii_strtoull(*line, &rest, 16);
        uint64_t size = g_ascii_strtoull(rest, NULL, 16);
        bool is_code = false;
        for (char **region = regions; *region; region++) {
            uint64_t low = g_ascii_strtoull(*region, &rest, 16);
            uint64_t high = g_ascii_strtoull(rest + 1, &rest, 16);
            is_code |= low <= start && start + size <= high && rest[3] == 'x';
        }
        cr_expect(size > 0 && is_code, "%s", *line);
    }
}

Test(compiled, auto_takes_each_step_only_above_its_threshold) {
    compile("auto", thresholds(-1, 0, 0), 1000);
    cr_expect(executable->bytecode && !jit_report(executable));
    double cost = auto_decide(engine, module, &(CompileOptions){.input_size = 1000}).cost;

    compile("auto", thresholds(cost, 0, 0), 1000);
    cr_expect_null(jit_report(executable));

    compile("auto", thresholds(cost - 1, cost, -1), 1000);
    const JitReport *report = jit_report(executable);
    cr_assert(report && !executable->bytecode);
    cr_expect(!report->options.inlining && !report->options.optimization);
    cr_expect_eq(report->nanoseconds[JIT_INLINING] + report->nanoseconds[JIT_OPTIMIZATION], 0);

    compile("auto", thresholds(0, cost - 1, cost), 1000);
    report = jit_report(executable);
    cr_expect(report->options.inlining && !report->options.optimization);

    compile("auto", thresholds(0, -1, cost - 1), 1000);
    report = jit_report(executable);
    cr_expect(!report->options.inlining && report->options.optimization);
}

Test(compiled, by_default_auto_compiles_only_for_a_large_input) {
    compile("auto", engine_default_settings(), 10);
    cr_expect_null(jit_report(executable));
    compile("auto", engine_default_settings(), 1000000000);
    cr_assert_not_null(jit_report(executable));
    cr_expect(jit_report(executable)->options.optimization);
}

static AutoDecision decide_for(unsigned functions, int64_t input_size) {
    g_autofree char *text = large_program(functions, 0);
    g_autoptr(Module) large = vmc_parse("large.vmc", text, strlen(text), NULL);
    return auto_decide(engine, large, &(CompileOptions){.input_size = input_size});
}

Test(compiled, auto_asks_more_of_a_large_program) {
    compile("auto", engine_default_settings(), 10);
    AutoDecision brief = decide_for(400, 60), endless = decide_for(400, 1000000000);
    cr_expect(brief.cost > AUTO_JIT_ABOVE_COST && !brief.compiles, "%g", brief.cost);
    cr_expect(endless.compiles && !endless.options.inlining && !endless.options.optimization);
    cr_expect(decide_for(40, 1000000000).options.optimization);
}

// The conformance suite itself covers the JIT with every option on.
Test(compiled, unoptimised_machine_code_conforms) {
    g_autoptr(GPtrArray) cases = conformance_cases(NULL);
    const EngineSettings settings[] = {thresholds(0, -1, -1), thresholds(0, 0, -1)};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        compile(i == 0 ? "auto" : "auto:guard", settings[i], 0);
        for (unsigned j = 0; j < cases->len; j++) {
            g_autoptr(GError) error = NULL;
            cr_expect(conformance_check(cases->pdata[j], engine, &error), "%s",
                      error ? error->message : "");
        }
    }
}

Test(compiled, output_before_a_guard_fault_is_kept_whole) {
    cli_write("fault.vmc", "fn main() { for (let i = 0;; i++) { write('x'); load8(i); } }");
    const char *names[] = {"jit:guard", "native:guard", "native:guard:cc=gcc"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        CliResult result = cli_run("run", "fault.vmc", "--on", names[i], "--memory", "1001");
        cli_expect_text(cli_expect(3, result).err, "memory out of bounds");
        cr_expect_eq(result.out_size, 1002, "%s", names[i]);
    }
}

static uint64_t host_compiler_time(void) {
    compile("native", engine_default_settings(), 0);
    const Phases *phases = &executable->phases;
    cr_assert_str_eq(phases->items[phases->count - 1].name, "host compiler");
    return phases->items[phases->count - 1].nanoseconds;
}

Test(compiled, a_cached_native_library_still_shows_its_compile_time) {
    uint64_t first = host_compiler_time();
    cr_expect_eq(host_compiler_time(), first);
    g_autofree char *source = native_source(engine, module, &(CompileOptions){0});
    cli_expect_text(source, "_fibonacci");
}

Test(compiled, only_the_jit_loads_llvm) {
    cli_write("empty.vmc", "fn main() {}");
    const char *script = "LD_DEBUG=files vmduel run empty.vmc --on %s 2>&1 | grep -q libLLVM";
    cli_expect(0, cli_shell(script, "jit"));
    cli_expect(1, cli_shell(script, "tree"));
    cli_expect(0, cli_run("run", "empty.vmc", "--on", "auto")); // builds its VM, with clang
    cli_expect(1, cli_shell(script, "auto"));
}

Test(compiled, without_its_library_the_jit_says_what_to_install) {
    cli_write("empty.vmc", "fn main() {}");
    CliResult result = cli_shell("cp '%s' . && ln -s '%s' share && ./vmduel run empty.vmc --on jit",
                                 cli_program(), cli_source_path("."));
    cli_expect_text(cli_expect(1, result).err, "llvm-19-dev");
}
