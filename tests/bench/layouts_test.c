// The layouts that a run's trials take.
#include "runner/store/store.h"
#include "tests/bench/setting.h"
#include "tests/support/must.h"

TestSuite(bench_layouts, .init = setting_write_workloads, .fini = cli_clean_up);

// The control's trials are in no export.
static int64_t count(const char *sql) {
    Store *store = MUST(store_open, cli_path("vmduel.db"), STORE_EXISTING);
    store_begin(store, STORE_READ);
    int64_t count = store_integer(store, sql, "");
    MUST(store_end, store);
    store_close(store);
    return count;
}

Test(bench_layouts, each_trial_of_an_engine_and_its_copies_runs_one_of_its_own) {
    cli_expect(0, cli_shell("LD_DEBUG=files LD_DEBUG_OUTPUT=$PWD/loaded "
                            "vmduel bench a.lua --on r32,r32 --executions 1"));
    cr_expect_eq(count("SELECT count(*) FROM trials"), 36);
    cr_expect_eq(count("SELECT count(DISTINCT layout) FROM trials"), 36);

    // The check pass loads layout 0 as well, which adds nothing to this sum.
    CliResult loaded = cli_shell("cat loaded.* | sed -n 's/.*init: .*r32-switch-.*-//p' | sort -u |"
                                 "awk '{ sum += $1 * $1 } END { print sum }'");
    cr_expect_eq(g_ascii_strtoll(loaded.out, NULL, 10),
                 count("SELECT sum(layout * layout) FROM trials"),
                 "the workers loaded other layouts than were stored");
}

#define ALIKE_IN_RUN_1_AND(run)                                                                    \
    "SELECT count(*) FROM trials a JOIN trials b USING (engine_id, round, layout) "                \
    "WHERE a.run = 1 AND b.run = " #run

Test(bench_layouts, another_seed_draws_others) {
    cli_expect(0, cli_shell("for seed in 1 1 2; do vmduel bench a.lua --on r32 --trials 3 "
                            "--executions 1 --seed $seed || exit; done"));
    cr_expect_eq(count(ALIKE_IN_RUN_1_AND(2)), 6);
    cr_expect_lt(count(ALIKE_IN_RUN_1_AND(3)), 3);
}
