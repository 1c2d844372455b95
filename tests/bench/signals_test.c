// What a shell can do to a run: suspend it, or hand it a strange state.
#include "tests/bench/setting.h"

TestSuite(signals, .init = setting_write_workloads, .fini = cli_clean_up);

#define ENDLESS "fn main() { while (1) store8(0, load8(1)); }"

// Suspends the job for longer than its time-out once a child has had a few ticks of processor
// time. That child is in an endless loop, so it must be there for a while afterwards.
static void expect_suspension_is_free(const char *workload) {
    CliResult result = cli_shell(
        "set -m; vmduel bench %s --on tree --timeout 0.6" BRIEFLY " >&2 & run=$!\n"
        "ticks() { cut -d' ' -f14 /proc/$child/stat 2>/dev/null; }\n"
        "until read -r child _ < /proc/$run/task/$run/children; [[ $(ticks) -gt 15 ]]; do\n"
        "  kill -0 $run || exit 9; sleep 0.01; done\n"
        "kill -TSTP -- -$run; set +m; sleep 0.7; kill -CONT -- -$run\n"
        "most=0; while now=$(ticks); do most=$now; sleep 0.01; done; echo $most\n"
        "while kill -0 $run 2>/dev/null; do sleep 0.01; done",
        workload);
    cli_expect_text(cli_expect(0, result).err, "0.6 s");
    cr_expect_geq(strtol(result.out, NULL, 10), 40, "it was stopped after %s ticks", result.out);
}

Test(signals, suspension_does_not_count_toward_an_executions_time_out) {
    cli_write("endless.vmc", ENDLESS);
    expect_suspension_is_free("endless.vmc");
}

Test(signals, suspension_does_not_count_toward_a_scripts_time_out) {
    cli_write("endless.lua", "return { program = 'sum.vmc', cases = { only = {} },\n"
                             "  input = function() while true do end end }\n");
    expect_suspension_is_free("endless.lua");
}

Test(signals, ignored_and_blocked_signals_are_not_inherited) {
    cli_write("endless.vmc", ENDLESS);
    cli_write("wild.vmc", "fn main() { write(load8(load8(0) - 9)); }");
    cli_expect(1, cli_shell("env --ignore-signal=CHLD,PROF,ALRM --block-signal vmduel bench a.lua "
                            "endless.vmc wild.vmc --on native:guard --timeout 0.2" BRIEFLY));
    json_t *results = cli_at(cli_export(""), "results");
    cr_expect_str_eq(cli_text_at(results, "0/status"), "ok");
    cli_expect_text(cli_text_at(results, "1/status"), "time-out");
    cli_expect_text(cli_text_at(results, "2/status"), "trap");
}

Test(signals, closed_standard_streams_do_not_become_our_files) {
    cli_expect(0, cli_shell("vmduel bench a.lua --on tree" BRIEFLY " <&- 2>&-"));
    setting_expect_all_ok(cli_export(""), 1);
    cli_expect_text(cli_expect(1, cli_shell("vmduel runs >&-")).err, "Bad file descriptor");
}
