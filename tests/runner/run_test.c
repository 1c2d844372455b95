#include "tests/support/cli.h"
#include "vms/runtime/host_stack.h"
#include "vms/runtime/stream.h"

#include <criterion/criterion.h>
#include <signal.h>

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

// The line must arrive while the program still runs, since it never ends.
// The time-outs here are all one length, since Criterion leaks when a shorter one overtakes a
// longer.
Test(run, output_arrives_while_the_program_computes, .timeout = 300) {
    static const char *const engines[] = {"r32",    "s16:goto:nofuse", "tree",
                                          "native", "native:cc=gcc",   "jit"};
    cli_write("spin.vmc", "fn main() { write('h'); write('i'); write('\\n'); while (1) {} }");
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
        CliResult result = cli_shell("mkfifo pipe; vmduel run spin.vmc --on %s > pipe & "
                                     "timeout 100 head -n 1 pipe; rm pipe; kill $!; wait $!",
                                     engines[i]);
        cr_expect_str_eq(cli_expect(128 + SIGTERM, result).out, "hi\n", "on %s", engines[i]);
    }
}

// The pipe is full, so the signal finds the rest of the output held back, wherever it strikes.
static void expect_output_survives(const char *signal_name, int status) {
    cli_write("flood.vmc", "fn main() { for (let i = 0; ; i++) write(i % 251); }");
    CliResult result = cli_shell("set -m; rm -f pipe; mkfifo pipe; "
                                 "vmduel run flood.vmc --on tree > pipe & exec 3< pipe; "
                                 "dd bs=1 count=1 status=none <&3; "
                                 "until grep -q '^State:.S' /proc/$!/status; do sleep 0.01; done; "
                                 "kill -%s $!; cat <&3; wait $!",
                                 signal_name);
    cli_expect(status, result);
    cr_expect_geq(result.out_size, 2 * STREAM_BUFFER_SIZE);
    for (size_t i = 0; i < result.out_size; i++)
        if ((uint8_t)result.out[i] != i % 251)
            cr_assert_fail("byte %zu is wrong", i);
}

Test(run, output_survives_a_signal, .timeout = 300) {
    expect_output_survives("INT", 128 + SIGINT);
    expect_output_survives("TERM", 128 + SIGTERM);
    expect_output_survives("HUP", 128 + SIGHUP);
}

Test(run, a_signal_ends_it_even_if_nobody_reads, .timeout = 300) {
    cli_expect(128 + SIGTERM, cli_shell("mkfifo pipe; vmduel run yes.vmc --on tree > pipe & "
                                        "exec 3< pipe; read -n 1 <&3; kill $!; wait $!"));
}

Test(run, a_jit_that_does_not_fit_names_the_limit) {
#ifdef HOST_STACK_SANITIZED
    cr_skip_test("AddressSanitizer cannot start under a limit on address space");
#endif
    CliResult result = cli_expect(1, cli_shell("ulimit -v 60000; vmduel run cat.vmc --on jit"));
    cli_expect_text(result.err, "ulimit -v");
    cr_expect_null(strstr(result.err, "install"));
}
