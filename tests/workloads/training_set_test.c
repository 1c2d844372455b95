// The training programs in C, and the choice of a run's training set.
#include "tests/support/guest.h"
#include "tests/support/must.h"
#include "vms/engine/engine.h"

static void write_programs(void) {
    cli_write("one.vmc", "fn main() { write(1); }");
    guest_write_wasm("empty", "(memory 1) (func (export \"_start\"))");
}

TestSuite(training_set, .init = write_programs, .fini = cli_clean_up);

static void expect_output(const Engine *engine, const TrainingProgram *program, const char *text) {
    g_autoptr(Executable) executable = MUST(engine_compile, engine, program->module,
                                            &(CompileOptions){.memory_size = program->memory_size});
    SandboxOptions options = {.memory_size = program->memory_size,
                              .input = program->input,
                              .output_limit = SANDBOX_DEFAULT_OUTPUT_LIMIT};
    g_autoptr(Sandbox) sandbox = MUST(sandbox_new, &options);
    executable_reset(executable, sandbox);
    Trap trap = executable_run(executable, sandbox);
    size_t size = 0;
    const char *output = (const char *)sandbox_output(sandbox, &size);
    cr_expect(trap == TRAP_NONE && size == strlen(text) && memcmp(output, text, size) == 0,
              "%s on %s", sources_get(program->module->sources, 0)->name, engine->name);
}

// On the fused machines, this also tries the mined rows with offsets that do not wrap.
Test(training_set, the_programs_in_c_print_what_a_native_build_does) {
    EngineSettings settings = engine_default_settings();
    settings.languages = LANGUAGE_WEBASSEMBLY;
    g_autoptr(GPtrArray) engines = g_ptr_array_new_with_free_func((GDestroyNotify)engine_free);
    for (const char *const *name = (const char *[]){"s8", "s16", "r16", "r32", NULL}; *name; name++)
        g_ptr_array_add(engines, MUST(engine_new, *name, &settings));
    const Engine *first = engines->pdata[0];
    g_autoptr(GArray) programs = MUST(training_set_load, &first->settings.training);
    unsigned checked = 0;
    for (guint i = 0; i < programs->len; i++) {
        const TrainingProgram *program = &g_array_index(programs, TrainingProgram, i);
        if (!program->module->invocation.binary)
            continue;
        CliResult native = cli_shell("gcc -w -ffp-contract=off -fsanitize=undefined "
                                     "-fno-sanitize-recover '%s/%s' -lm -o native && ./native",
                                     cli_source_path(C_PROGRAMS_FOLDER),
                                     sources_get(program->module->sources, 0)->name);
        cli_expect(0, native);
        for (guint k = 0; k < engines->len; k++)
            expect_output(engines->pdata[k], program, native.out);
        checked++;
    }
    cr_expect_geq(checked, 36);
}

static const char *set_of(const char *arguments) {
    cli_expect(0, cli_shell("vmduel bench %s --on r32,ir --trials 1 --executions 1", arguments));
    json_t *run = cli_export("");
    cr_expect(json_is_null(cli_at(run, "run/engines/1/training")));
    return cli_text_at(run, "run/engines/0/training");
}

Test(training_set, follows_the_programs_of_all_shards_and_is_recorded) {
    cr_expect_str_eq(set_of("one.vmc"), "vmc");
    const char *mixed = set_of("empty.wasm");
    cr_expect(g_str_has_prefix(mixed, "mixed-"), "%s", mixed);
    cr_expect_str_eq(set_of("one.vmc --train mixed"), mixed);
    cli_expect_text(cli_run("compare", "1", "3").out, "r32 training");
    cr_expect_str_eq(set_of("one.vmc empty.wasm --shard 1/2"), mixed);
}

static double steps_with(const char *options) {
    const char *program = cli_source_path(C_PROGRAMS_FOLDER "/simplex.c");
    cli_expect(0, cli_shell("vmduel run '%s' --stats stats %s", program, options));
    return cli_number_at(cli_json(cli_read("stats")), "steps");
}

Test(training_set, run_and_explain_take_the_mixed_set_for_c) {
    double steps = steps_with("");
    cr_expect_eq(steps, steps_with("--train mixed"));
    cr_expect_lt(steps, steps_with("--train vmc"));
    const char *program = cli_source_path(C_PROGRAMS_FOLDER "/simplex.c");
    CliResult listing = cli_run("explain", program, "--all");
    cli_expect_text(cli_expect(0, listing).out, "F64_MUL");
}

// A copy of vmduel that has nothing built in advance, and an empty cache.
#define AFRESH "export VMDUEL_CACHE=$PWD/cache PATH=$PWD/home:$PATH; "

static void copy_vmduel(void) {
    cli_expect(0, cli_shell("mkdir home && cp '%s' home && ln -s '%s' home/share", cli_program(),
                            cli_source_path(".")));
}

Test(training_set, falls_back_openly_if_the_programs_in_c_cannot_be_compiled) {
    copy_vmduel();
    CliResult run = cli_shell(AFRESH "WASI_SYSROOT=$PWD/none vmduel run empty.wasm");
    cli_expect_text(cli_expect(0, run).err, "mined on VMC programs only");
    cli_expect_text(run.err, "wasi-libc is not installed");
    CliResult asked = cli_shell(AFRESH "WASI_SYSROOT=$PWD/none vmduel isa mine r32 --train mixed");
    cli_expect_text(cli_expect(1, asked).err, "the mixed training set has programs in C");
    CliResult unfused = cli_shell(AFRESH "WASI_SYSROOT=$PWD/none vmduel run empty.wasm --on ir");
    cr_expect_str_empty(cli_expect(0, unfused).err);

    CliResult bench = cli_shell(AFRESH "VMDUEL_PACKAGE_ROOT=$PWD/none vmduel bench empty.wasm "
                                       "--on r32 --trials 1 --executions 1");
    cli_expect_text(cli_expect(0, bench).err, "mined on VMC programs only");
    cr_expect_str_eq(cli_text_at(cli_export(""), "run/engines/0/training"), "vmc-fallback");
}

Test(training_set, needs_no_toolchain_once_it_is_kept) {
    const char *rows = cli_expect(0, cli_run("isa", "mine", "r32", "--train", "mixed")).out;
    CliResult again = cli_shell("export WASI_SYSROOT=$PWD/none; vmduel run empty.wasm && "
                                "vmduel isa mine r32 --train mixed");
    cr_expect_str_empty(cli_expect(0, again).err);
    cr_expect_str_eq(again.out, rows);
}
