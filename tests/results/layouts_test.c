#include "runner/results/layouts.h"

#include "runner/results/means.h"
#include "tests/results/normal.h"

#include <criterion/criterion.h>

enum { ROUNDS = 12, CASES = 2, ENGINES = 2, CELLS = CASES * (ENGINES + 1) };

// A run in memory, of two workloads on two engines. Each engine rotates through its own number of
// layouts, and every time is 1 ns.
static StoredRun *new_run(const unsigned layouts[ENGINES]) {
    StoredRun *run = g_new(StoredRun, 1);
    *run = (StoredRun){
        .engines = json_pack("[{ss} {ss}]", "name", "a", "name", "b"),
        .cases = json_pack("[{ss} {ss}]", "workload", "x", "workload", "y"),
        .case_count = CASES,
        .engine_count = ENGINES,
        .rounds = ROUNDS,
        .cells = g_new0(StoredCell, CELLS),
    };
    for (size_t i = 0; i < (size_t)CASES * ENGINES; i++) {
        StoredCell *cell = (StoredCell *)stored_run_cell(run, i / ENGINES, i % ENGINES);
        cell->trials = json_array();
        cell->log_times = g_new0(double, ROUNDS);
        for (unsigned round = 0; round < ROUNDS; round++)
            json_array_append_new(cell->trials,
                                  json_pack("{si}", "layout", round % layouts[i % ENGINES]));
    }
    return run;
}

// The engines are equally fast. A layout's luck, which all its cases share, is twice a trial's.
static void draw_times(const StoredRun *run, const unsigned layouts[ENGINES], GRand *random) {
    for (size_t engine = 0; engine < ENGINES; engine++) {
        double luck[ROUNDS];
        for (size_t layout = 0; layout < ROUNDS; layout++)
            luck[layout] = 0.02 * random_normal(random);
        for (size_t i = 0; i < CASES; i++)
            for (size_t round = 0; round < ROUNDS; round++)
                stored_run_cell(run, i, engine)->log_times[round] =
                    luck[round % layouts[engine]] + 0.01 * random_normal(random);
    }
}

static bool excludes_one(const json_t *interval) {
    return field_number(interval, "low") > 1 || field_number(interval, "high") < 1;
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
        g_autoptr(json_t) time = ratios_time_of_cell(stored_run_cell(run, 0, 1));
        g_autoptr(json_t) ratio = ratios_of_cell(run, 0, 1, 0);
        g_autoptr(json_t) mean = means_of(&(Pairing){run, METRIC_TIME, 1, 0});
        times += excludes_one(time);
        ratios += excludes_one(ratio);
        means += excludes_one(mean);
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
    const StoredCell *cell = stored_run_cell(run, 0, 0);
    for (size_t round = 0; round < ROUNDS; round++)
        cell->log_times[round] = (double)(round % 4);
    cell->log_times[5] = 100;
    g_autoptr(GArray) times = layouts_log_times(cell);
    cr_assert_eq(times->len, 4);
    cr_expect_arr_eq(times->data, ((double[]){0, 1, 2, 3}), 4 * sizeof(double));
}

Test(layouts, an_engine_with_one_layout_leaves_the_rounds_apart) {
    g_autoptr(StoredRun) run = new_run((unsigned[]){ROUNDS, 1});
    g_autoptr(json_t) ratio = ratios_of_cell(run, 0, 1, 0);
    cr_expect_str_eq(field_text(ratio, "verdict"), "no clear difference");
}
