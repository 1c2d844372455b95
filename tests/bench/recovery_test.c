#include "runner/store/store.h"
#include "tests/bench/setting.h"

#include <signal.h>

#define MATRIX "a.lua b.lua c.lua --on tree" BRIEFLY

TestSuite(recovery, .init = setting_write_workloads, .fini = cli_clean_up);

static void expect_resumable(void) {
    cli_expect_text(cli_run("runs").out, "incomplete");
    json_t *before = cli_export("--samples");
    cr_expect_str_eq(cli_text_at(before, "results/0/status"), "ok");
    cr_expect_str_eq(cli_text_at(before, "results/2/status"), "incomplete");
    cli_expect(0, cli_shell("mkdir away && cd away && vmduel bench --resume --db ../vmduel.db"));
    json_t *after = cli_export("--samples");
    setting_expect_all_ok(after, 3);
    cr_expect_eq(cli_number_at(after, "run/id"), 1);
    cr_expect(json_equal(cli_at(before, "results/0"), cli_at(after, "results/0")));
}

Test(recovery, after_kill) {
    cli_expect(128 + SIGKILL, setting_interrupt(MATRIX, "kill -KILL $!"));
    cli_expect_text(cli_expect(2, cli_run("bench", "--resume", "--quick")).err, MATRIX);
    expect_resumable();
    cli_expect_text(cli_expect(0, cli_run("bench", "--resume")).err, "Nothing to resume");
}

Test(recovery, after_control_c) {
    CliResult result = setting_interrupt(MATRIX, "kill -INT -- -$!");
    cli_expect_text(cli_expect(128 + SIGINT, result).err, "--resume");
    expect_resumable();
}

// A limit on file sizes stands in for the full disk: writes fail in the same way.
Test(recovery, after_a_full_disk) {
    CliResult result = setting_interrupt(MATRIX, "prlimit --pid $! --fsize=2000");
    cli_expect_text(cli_expect(1, result).err, "run 1 is incomplete");
    expect_resumable();
}

Test(recovery, an_edit_stops_the_run_until_it_is_undone) {
    CliResult result = setting_interrupt(MATRIX, "cp add.vmc kept; echo '// new' >> add.vmc");
    cli_expect_text(cli_expect(1, result).err, "changed during the run");
    cli_expect_text(cli_expect(1, cli_run("bench", "--resume")).err,
                    "the source hash of a/only has changed");
    cli_expect(0, cli_shell("mv kept add.vmc"));
    expect_resumable();
}

static void set_host(const char *assignment) {
    g_autoptr(Store) store = store_open(cli_path("vmduel.db"), STORE_EXISTING, NULL);
    g_autofree char *sql = g_strconcat("UPDATE hosts SET ", assignment, NULL);
    store_begin(store, STORE_WRITE);
    store_execute(store, sql, "");
    cr_assert(store_end(store, NULL));
}

Test(recovery, never_on_another_kind_of_core_or_host) {
    setting_interrupt(MATRIX, "kill -KILL $!");
    set_host("core_kind = 'quantum'");
    cli_expect_text(cli_expect(1, cli_run("bench", "--resume")).err, "kind 'quantum'");
    set_host("name = 'elsewhere'");
    cli_expect_text(cli_expect(1, cli_run("bench", "--resume")).err, "began on elsewhere");
}

Test(recovery, a_live_run_is_not_taken_over) {
    cli_expect(0, setting_interrupt(MATRIX " --trials 5", "vmduel bench --resume 2> second"));
    cli_expect_text(cli_read("second"), "still going");
}

Test(recovery, resume_with_a_command_starts_it_if_need_be) {
    cli_expect(0, cli_shell("vmduel bench --resume " MATRIX " && vmduel bench --resume " MATRIX));
    setting_expect_all_ok(cli_export(""), 3);
    cr_expect_eq(cli_number_at(cli_export(""), "run/id"), 1);
}

Test(recovery, two_runs_share_a_new_database) {
    cli_expect(0, cli_shell("vmduel bench " MATRIX " & vmduel bench " MATRIX " && wait $!"));
    setting_expect_all_ok(cli_export("1"), 3);
    setting_expect_all_ok(cli_export("2"), 3);
}
