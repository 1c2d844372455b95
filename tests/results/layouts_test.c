// Trials that ran one layout are one observation.
#include "runner/results/analysis.h"
#include "tests/results/fixture.h"
#include "tests/results/normal.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>

TestSuite(layouts, .fini = cli_clean_up);

enum { ROUNDS = 12, CASES = 2, ENGINES = 2 };

// A run of two workloads on two engines. Each engine rotates through its own number of layouts, and
// every time is 1 ns.
static StoredRun *new_run(const unsigned layouts[ENGINES]) {
    fixture_add_run(
        (FixtureCase[]){{"x", "one", .steps = {1, 1}}, {"y", "one", .steps = {1, 1}}, {0}});
    g_autoptr(Store) store = fixture_open("vmduel.db");
    store_begin(store, STORE_WRITE);
    store_execute(store, "UPDATE runs SET settings = json_object('trials', ?)", "i",
                  (int64_t)ROUNDS);
    for (int64_t round = FIXTURE_ROUNDS; round < ROUNDS; round++)
        store_execute(
            store,
            "INSERT INTO trials SELECT run, shard, case_id, engine_id, ?, 0, 0, 1, 0, 1, 0, '[]'"
            ", NULL, NULL FROM cells",
            "i", round);
    store_execute(store, "UPDATE trials SET layout = round % iif(engine_id, ?2, ?1)", "ii",
                  (int64_t)layouts[0], (int64_t)layouts[1]);
    StoredRun *run = stored_run_find(store, NULL, NULL);
    cr_assert(store_end(store, NULL));
    return run;
}

static StoredCell *cell_in(const StoredRun *run, size_t case_index, size_t engine) {
    return cell_of(run->cases->pdata[case_index], run->engines->pdata[engine]);
}

// The engines are equally fast. A layout's luck, which all its cases share, is twice a trial's.
static void draw_times(const StoredRun *run, const unsigned layouts[ENGINES], GRand *random) {
    for (size_t engine = 0; engine < ENGINES; engine++) {
        double luck[ROUNDS];
        for (size_t layout = 0; layout < ROUNDS; layout++)
            luck[layout] = 0.02 * random_normal(random);
        for (size_t i = 0; i < CASES; i++)
            for (size_t round = 0; round < ROUNDS; round++)
                cell_in(run, i, engine)->log_times[round] =
                    luck[round % layouts[engine]] + 0.01 * random_normal(random);
    }
}

static bool excludes_one(Interval interval) {
    return interval.low > 1 || interval.high < 1;
}

static void expect_one_in_twenty(unsigned missed, unsigned count, const char *what) {
    double share = (double)missed / count;
    cr_expect(share > 0.03 && share < 0.07, "%s: %.1f%% of ties were called different", what,
              100 * share);
}

static void simulate_ties(const unsigned layouts[ENGINES]) {
    enum { EXPERIMENTS = 1500 };
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(StoredRun) run = new_run(layouts);
    unsigned times = 0;
    unsigned ratios = 0;
    unsigned means = 0;
    for (int experiment = 0; experiment < EXPERIMENTS; experiment++) {
        draw_times(run, layouts, random);
        const StoredCell *cell = cell_in(run, 0, 1);
        times += excludes_one(interval_exp(cell_log_time(cell)));
        ratios += excludes_one(ratio_of_cell(run, METRIC_TIME, cell, run->baseline).interval);
        means += excludes_one(
            mean_of((Pairing){run, METRIC_TIME, cell->engine, run->baseline}).interval);
    }
    expect_one_in_twenty(times, EXPERIMENTS, "a cell's time");
    expect_one_in_twenty(ratios, EXPERIMENTS, "a cell's ratio");
    expect_one_in_twenty(means, EXPERIMENTS, "a geometric mean");
}

Test(layouts, ties_are_ties_where_four_layouts_repeat) {
    simulate_ties((unsigned[]){4, 4});
}

Test(layouts, ties_are_ties_where_each_trial_has_its_own) {
    simulate_ties((unsigned[]){ROUNDS, ROUNDS});
}

Test(layouts, ties_are_ties_where_one_engine_repeats_them) {
    simulate_ties((unsigned[]){ROUNDS, 4});
}

Test(layouts, an_interruption_does_not_move_its_layout) {
    g_autoptr(StoredRun) run = new_run((unsigned[]){4, 4});
    StoredCell *cell = cell_in(run, 0, 0);
    for (size_t round = 0; round < ROUNDS; round++)
        cell->log_times[round] = (double)(round % 4);
    cell->log_times[5] = 100;
    g_autoptr(RoundGroups) groups = round_groups_new(ROUNDS);
    double times[ROUNDS];
    cell_join_rounds(cell, groups);
    cr_expect_eq(cell_log_time(cell).value, 1.5);
    cr_assert_eq(round_groups_observe(groups, cell->log_times, times), 4);
    cr_expect_arr_eq(times, ((double[]){0, 1, 2, 3}), 4 * sizeof(double));
}

Test(layouts, an_engine_with_one_layout_leaves_the_rounds_apart) {
    g_autoptr(StoredRun) run = new_run((unsigned[]){ROUNDS, 1});
    Ratio ratio = ratio_of_cell(run, METRIC_TIME, cell_in(run, 0, 1), run->baseline);
    cr_expect_eq(ratio.verdict, VERDICT_UNCLEAR);
}
