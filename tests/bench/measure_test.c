#include "tests/bench/setting.h"

TestSuite(measure, .init = setting_write_workloads, .fini = cli_clean_up);

static double sum_of(json_t *counts) {
    double sum = 0;
    const char *key = NULL;
    json_t *count = NULL;
    json_object_foreach (counts, key, count)
        sum += json_number_value(count);
    return sum;
}

Test(measure, the_four_machines_give_every_figure) {
    CliResult bench = cli_expect(0, cli_shell("vmduel bench a.lua --note 'проба'" BRIEFLY));
    cli_expect_text(bench.out, "Geometric means, s8 = 1");
    cli_expect_text(bench.out, "ittage (model)");
    cli_expect_text(bench.out, "Noise floor: s8 against itself");
    json_t *document = cli_export("--format json");
    setting_expect_all_ok(document, 4);
    cr_expect_str_eq(cli_text_at(document, "run/note"), "проба");
    cr_expect_str_eq(cli_text_at(document, "run/command"), "vmduel bench a.lua" BRIEFLY);
    cr_expect_eq(json_array_size(cli_at(document, "run/unfair")), 0);
    FOR_EACH (result, cli_at(document, "results")) {
        double steps = cli_number_at(result, "steps");
        cr_expect_gt(steps, 100000);
        cr_expect_eq(sum_of(cli_at(result, "opcodes")), steps);
        cr_expect_eq(sum_of(cli_at(result, "steps_by_role")), steps);
        cr_expect_eq(cli_number_at(result, "loaded_bytes"), cli_number_at(result, "code_bytes"));
        cr_expect_gt(cli_number_at(result, "compile_ns"), 0);
        cr_expect_leq(cli_number_at(result, "ratio/low"), cli_number_at(result, "ratio/high"));
        cr_expect_lt(cli_number_at(result, "modelled_misses/ittage"),
                     cli_number_at(result, "modelled_misses/btb"));
    }
    // Either the misses were measured, or the run says why not.
    bool is_measured = json_is_number(cli_at(document, "results/0/branch_misses"));
    cr_expect_eq(strstr(bench.err, "No hardware counters: ") == NULL, is_measured);
}

Test(measure, a_report_that_cannot_be_written_is_refused_before_measuring) {
    cli_write("folder/file", "");
    cli_expect(0, cli_shell("printf 'SQLite format 3\\0' > other.db"));
    static const char *const causes[][2] = {{"absent/out.html", "No such file"},
                                            {"folder", "not a regular file"},
                                            {"folder/file/out.html", "Not a directory"},
                                            {"other.db", "it is a database"}};
    for (unsigned i = 0; i < G_N_ELEMENTS(causes); i++)
        cli_expect_text(cli_expect(1, cli_run("bench", "a.lua", "--html", causes[i][0])).err,
                        causes[i][1]);
    cli_expect(2, cli_run("bench", "a.lua", "--html", "vmduel.db"));
    cr_expect(!g_file_test(cli_path("vmduel.db"), G_FILE_TEST_EXISTS));
}

Test(measure, a_workload_may_be_named_in_capitals) {
    cli_expect_text(cli_expect(0, cli_shell("cp a.lua A.LUA; cp sum.vmc SUM.VMC; "
                                            "vmduel bench --list A.LUA SUM.VMC"))
                        .out,
                    "SUM");
}

static json_t *open_blob(const json_t *document, const char *path) {
    cli_write("blob", field_text(cli_at(document, "blobs"), cli_text_at(document, path)));
    return cli_json(cli_shell("base64 -d blob | gunzip").out);
}

Test(measure, a_run_keeps_its_sources_listings_and_descriptions) {
    cli_expect(0, cli_shell("vmduel isa source r16 > mine.isa && "
                            "vmduel bench a.lua --on ./mine.isa --html out.html" BRIEFLY));
    const char *description = cli_read("mine.isa");
    cli_expect(0, cli_shell("test -s out.html && rm mine.isa *.vmc *.lua"));
    json_t *document = cli_export("--full");
    json_t *isa = json_object_get(cli_at(document, "isas"),
                                  cli_text_at(document, "run/engines/0/description"));
    cr_expect_str_eq(cli_text_at(isa, "text"), description);
    cr_expect_str_not_empty(cli_text_at(isa, "mined_text"));
    cli_expect_text(cli_text_at(document, "run/engines/0/flags"), "-O");
    cr_expect_str_eq(cli_text_at(open_blob(document, "run/cases/0/source"), "1/name"), "add.vmc");

    json_t *listing = open_blob(document, "results/0/listing");
    double executions = 0;
    json_int_t line = 0;
    json_int_t last_line = 0;
    FOR_EACH (count, cli_at(listing, "executions")) {
        executions += json_number_value(count);
        line += json_integer_value(json_array_get(cli_at(listing, "lines"), count_index));
        last_line = MAX(last_line, line);
    }
    cr_expect_eq(executions, cli_number_at(document, "results/0/steps"));
    cr_expect_eq(last_line, 6 + 2, "the import's second line comes after the main file's six");
}

static char *order_of_trials(const char *run) {
    g_autoptr(json_t) places = json_array();
    FOR_EACH (result, cli_at(cli_export(run), "results")) {
        FOR_EACH (trial, cli_at(result, "samples")) {
            cr_expect_eq(json_array_size(cli_at(trial, "executions")), 2);
            json_array_append(places, cli_at(trial, "place"));
        }
    }
    return values_join(places, "");
}

Test(measure, the_seed_decides_the_shuffled_order) {
    cli_expect(0, cli_shell("for seed in 1 1 2; do vmduel bench a.lua --on r32,r32 --trials 6 "
                            "--executions 2 --seed $seed || exit; done"));
    g_autofree char *first = order_of_trials("1 --samples");
    g_autofree char *same = order_of_trials("2 --samples");
    g_autofree char *other = order_of_trials("3 --samples");
    cr_expect_str_eq(first, same);
    cr_expect_str_neq(first, other);
    cr_expect_lt(strspn(first, (char[]){first[0], 0}), 6);
    cr_expect_str_eq(cli_text_at(cli_export(""), "results/1/engine"), "r32#2");
    cr_expect_eq(cli_number_at(cli_export(""), "run/seed"), 2);
}

Test(measure, a_bare_program_needs_input_and_short_times_are_repeated) {
    cli_expect_text(cli_expect(1, cli_run("bench", "sum.vmc", "--on", "tree")).err, "--input");
    cli_expect(0,
               cli_shell("printf x | vmduel bench sum.vmc --on native --input /dev/stdin" BRIEFLY));
    json_t *document = cli_export("--samples");
    cr_expect_eq(cli_number_at(document, "run/id"), 1);
    cr_expect_eq(cli_number_at(document, "run/cases/0/input_bytes"), 1);
    cr_expect_str_eq(cli_text_at(document, "run/cases/0/checked_against"), "tree");
    cr_expect_gt(cli_number_at(document, "results/0/samples/0/repeats"), 1);
    cr_expect(json_is_null(cli_at(document, "results/0/steps")));
}

Test(measure, failed_cells_are_loud_and_the_others_still_run) {
    cli_expect(0, cli_shell("sed 's/3 \\* case.n/1 + &/' a.lua > wrong.lua"));
    cli_write("trap.vmc", "fn main() { write(1 / load8(0)); }");
    cli_write("endless.vmc", "fn main() { while (1) store8(0, load8(1)); }");
    CliResult bench = cli_expect(1, cli_shell("vmduel bench wrong.lua trap.vmc endless.vmc b.lua "
                                              "--on r32 --timeout 1" BRIEFLY));
    cli_expect_text(bench.err, "error: wrong/only on r32: wrong output: byte 0 is 0xe0");
    cli_expect_text(bench.out, "FAILED: trap");
    json_t *results = cli_at(cli_export(""), "results");
    cr_expect_str_eq(cli_text_at(results, "1/status"), "trap: division by zero");
    cli_expect_text(cli_text_at(results, "2/status"), "time-out");
    cr_expect_str_eq(cli_text_at(results, "3/status"), "ok");
}

Test(measure, a_crash_fails_only_its_cell) {
    cli_write("endless.vmc", "fn main() { while (1) store8(0, load8(1)); }");
    cli_expect(1,
               cli_shell(": > log; ulimit -c 0; vmduel bench endless.vmc a.lua --on tree" BRIEFLY
                         " 2> log &\n"
                         "until grep -q '^checking' log && worker=$(cat /proc/$!/task/$!/children)"
                         " && [ $worker ]; do kill -0 $! || exit 9; sleep 0.01; done\n"
                         "kill -ABRT $worker; wait $!"));
    json_t *results = cli_at(cli_export(""), "results");
    cli_expect_text(cli_text_at(results, "0/status"), "crash: Aborted");
    cr_expect_str_eq(cli_text_at(results, "1/status"), "ok");
}

// Loading the program and its input alone takes hundreds of faults.
Test(measure, perf_counts_the_execution_alone) {
    if (cli_shell("perf stat -e task-clock true").status != 0)
        cr_skip_test("perf is missing or not allowed here");
    CliResult bench = cli_expect(0, cli_shell("LC_ALL=de_DE.UTF-8 vmduel bench a.lua --on tree "
                                              "--events task-clock:u,page-faults:u" BRIEFLY));
    cli_expect_text(bench.out, "Measured by perf");
    json_t *counters = cli_at(cli_export(""), "results/0/counters");
    cr_expect_gt(cli_number_at(counters, "task-clock:u/value"), 0);
    cr_expect_lt(cli_number_at(counters, "page-faults:u/value"), 50);
    cli_expect_text(cli_expect(1, cli_run("bench", "a.lua", "--events", "no-such-event")).err,
                    "perf refuses the events 'no-such-event'");
}

Test(measure, it_pins_within_the_allowed_cpus) {
    const char *first_cpu = "$(sed -n 's/^Cpus_allowed_list:\\s*\\([0-9]*\\).*/\\1/p' "
                            "/proc/self/status)";
    cli_expect(0, cli_shell("taskset -c %s vmduel bench a.lua --on tree" BRIEFLY, first_cpu));
    cr_expect_eq(cli_number_at(cli_export(""), "run/hosts/0/cpu"),
                 g_ascii_strtod(cli_shell("echo %s", first_cpu).out, NULL));
    cli_expect_text(cli_expect(1, cli_run("bench", "a.lua", "--cpu", "1000")).err, "cannot pin");
}

Test(measure, a_program_of_the_training_set_is_declared) {
    const char *program = cli_source_path("workloads/training/lz77.vmc");
    static const char doubt[] = "The shipped training set includes lz77";
    CliResult trained = cli_shell("vmduel bench '%s' --input a.lua --on r32" BRIEFLY, program);
    cli_expect_text(cli_expect(0, trained).err, doubt);
    CliResult namesake =
        cli_shell("cp sum.vmc lz77.vmc; vmduel bench lz77.vmc --input a.lua --on r32" BRIEFLY);
    cr_expect_null(strstr(cli_expect(0, namesake).err, doubt));
}

Test(measure, other_training_is_used_and_declared) {
    CliResult bench = cli_expect(0, cli_shell("vmduel bench a.lua --on r32 --train b.lua" BRIEFLY));
    cli_expect_text(bench.err, "Fusions were mined on b.lua");
    cli_expect(0, cli_shell("vmduel bench a.lua --on r32" BRIEFLY));
    cr_expect_str_eq(cli_text_at(cli_export("1"), "run/settings/training/0"), "b.lua");
    cli_expect_text(cli_run("compare", "1", "2").out, "r32 description");
}

Test(measure, list_describes_the_workloads_and_stores_nothing) {
    cli_expect_text(cli_expect(0, cli_run("bench", "--list")).out, "\nratsnest ");
    cli_expect(1, cli_shell("test -e vmduel.db"));
}
