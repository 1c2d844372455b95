#include "tests/support/cli.h"

#include <criterion/criterion.h>

static void write_programs(void) {
    cli_write("cat.vmc", "fn main() { for (let c = read(); c < 256; c = read()) write(c); }");
    cli_write("yes.vmc", "fn main() { while (1) write('y'); }");
    cli_write("far.vmc", "fn main() { write('a'); store8(70000, 1); write(load8(read() & 1)); }");
}

TestSuite(run, .init = write_programs, .fini = cli_clean_up);

Test(run, copies_any_bytes) {
    cli_expect(0,
               cli_shell("head -c 300000 /dev/urandom > in; vmduel run cat.vmc < in | cmp - in"));
}

Test(run, streams_endless_input) {
    CliResult result = cli_shell("yes | vmduel run cat.vmc | head -c 4; exit ${PIPESTATUS[1]}");
    cr_expect_str_eq(cli_expect(0, result).out, "y\ny\n");
    cr_expect_str_empty(result.err);
}

Test(run, a_full_disk_is_an_error) {
    cli_expect_text(cli_expect(1, cli_shell("vmduel run yes.vmc > /dev/full")).err,
                    "No space left");
}

Test(run, a_trap_is_named_and_keeps_the_output) {
    cli_expect(0, cli_run("run", "far.vmc"));
    CliResult result = cli_expect(3, cli_run("run", "far.vmc", "--memory", "64K"));
    cr_expect_str_eq(result.out, "a");
    cli_expect_text(result.err, "memory out of bounds");
}

Test(run, bad_input_exits_with_one) {
    cli_write("bad.vmc", "fn main() {\n    write(x);\n}\n");
    cr_expect(
        g_str_has_prefix(cli_expect(1, cli_run("run", "bad.vmc")).err, "bad.vmc:2:11: error:"));
    cli_expect_text(cli_expect(1, cli_run("run", "none.vmc")).err, "none.vmc");
}

Test(run, stats_spare_the_program_and_its_input) {
    cli_write("in", "kept");
    cli_expect_text(cli_expect(2, cli_run("run", "cat.vmc", "--stats", "./cat.vmc")).err,
                    "program");
    cli_expect_text(cli_expect(2, cli_shell("vmduel run cat.vmc --stats in < in")).err, "input");
    cr_expect_str_eq(cli_expect(0, cli_shell("vmduel run cat.vmc < in")).out, "kept");
}

Test(run, training_on_a_bare_program_that_reads_asks_for_a_script) {
    cli_expect_text(cli_expect(1, cli_run("run", "far.vmc", "--train", "cat.vmc")).err,
                    "--train needs a workload script");
}

Test(run, stats_count_the_guests_work) {
    cli_expect(0, cli_run("run", "far.vmc", "--stats", "stats.json"));
    json_t *stats = cli_json(cli_read("stats.json"));
    cr_expect_gt(cli_number_at(stats, "code_bytes"), 0);
    cr_expect_eq(cli_number_at(stats, "loads"), 1);
    cr_expect_eq(cli_number_at(stats, "stores"), 1);
    cr_expect_eq(cli_number_at(stats, "steps"), cli_number_at(stats, "work_steps") +
                                                    cli_number_at(stats, "movement_steps") +
                                                    cli_number_at(stats, "control_steps"));
    cli_expect(0, cli_run("run", "far.vmc", "--on", "tree", "--stats", "stats.json"));
    cr_expect(json_is_null(cli_at(cli_json(cli_read("stats.json")), "steps")));
}
