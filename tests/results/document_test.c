#include "tests/results/fixture.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(document, .fini = cli_clean_up);

#define expect_number(document, path, expected)                                                    \
    cr_expect(fabs(cli_number_at(document, path) - (expected)) < 1e-6, "%s is %f", path,           \
              cli_number_at(document, path))

// The machine drifts, but in every round b takes half of a's time on x, and an eighth on y.
static const FixtureCase drifting[] = {
    {"x", "one", {{800, 1600, 2400, 800}, {400, 800, 1200, 400}, {800, 1600, 2400, 800}}, {10, 5}},
    {"y", "one", {{800, 800, 1600, 800}, {100, 100, 200, 100}, {880, 880, 1760, 880}}, {10, 20}},
    {0},
};

static const FixtureCase steady[] = {
    {"x",
     "one",
     {{1000, 1001, 999, 1000}, {990, 1010, 1011, 990}, {1000, 1001, 999, 1000}},
     {9, 9}},
    {0},
};

Test(document, pairing_removes_drift) {
    fixture_add_run(drifting);
    json_t *document = cli_export("");
    cr_expect_eq(json_object_size(document), 2);
    cr_expect_eq(json_array_size(cli_at(document, "results")), 4);
    cr_expect_str_eq(cli_text_at(document, "results/0/ratio/verdict"), "baseline");
    cr_expect_str_eq(cli_text_at(document, "results/1/ratio/verdict"), "faster");
    expect_number(document, "results/1/ratio/low", 0.5);
    expect_number(document, "results/1/ratio/high", 0.5);
    expect_number(document, "results/1/time_ns", 600);
}

Test(document, a_mean_shows_its_wins_range_and_spread) {
    fixture_add_run(drifting);
    json_t *means = cli_at(cli_export(""), "run/summary/1");
    expect_number(means, "time/value", 0.25);
    expect_number(means, "time/high", 0.25);
    expect_number(means, "time/wins", 2);
    expect_number(means, "time/min", 0.125);
    expect_number(means, "time/max", 0.5);
    cr_expect(fabs(log2(cli_number_at(means, "time/across/high")) - (12.706 - 2)) < 1e-3);
    expect_number(means, "steps/value", 1);
    expect_number(means, "steps/losses", 1);
    expect_number(means, "time_per_step/value", 0.25);
    cr_expect(json_is_null(cli_at(means, "branch_misses")));
}

Test(document, a_workload_weighs_the_same_however_many_cases_it_has) {
    FixtureCase cases[] = {drifting[0], drifting[0], drifting[1], {0}};
    cases[1].name = "two";
    fixture_add_run(cases);
    json_t *document = cli_export("");
    expect_number(document, "run/summary/1/time/value", 0.25);
    expect_number(document, "run/summary/1/time/workloads", 2);
}

Test(document, an_interval_that_spans_one_is_no_clear_difference) {
    fixture_add_run(steady);
    cr_expect_str_eq(cli_text_at(cli_export(""), "results/1/ratio/verdict"), "no clear difference");
}

Test(document, any_engine_can_be_the_baseline) {
    fixture_add_run(drifting);
    expect_number(cli_export("--baseline b"), "results/0/ratio/value", 2);
    expect_number(cli_export("--full"), "baselines/b/summary/0/time/value", 4);
    cli_expect_text(cli_expect(2, cli_run("export", "--baseline", "c")).err, "(a, b)");
}

Test(document, the_control_gives_the_noise_floor) {
    fixture_add_run(drifting);
    json_t *run = cli_at(cli_export(""), "run");
    expect_number(run, "noise_floor/worst", 0.1);
    expect_number(run, "noise_floor/typical", expm1(log(1.1) / sqrt(2)));
    cli_expect_text(cli_text_at(run, "doubts/0"), "Noise is high");
}

Test(document, a_shared_cpu_is_a_doubt) {
    fixture_add_run(steady);
    cr_expect_eq(json_array_size(cli_at(cli_export(""), "run/doubts")), 0);
    fixture_sql("vmduel.db", "UPDATE trials SET off_cpu = 0.5 * (round < 2)");
    cli_expect_text(cli_text_at(cli_export(""), "run/doubts/0"), "pinned CPU for 25%");
}

Test(document, a_stand_in_for_the_reference_is_a_doubt) {
    fixture_add_run(steady);
    fixture_sql("vmduel.db", "UPDATE cases SET checked_against = 'tree'");
    cr_expect_eq(json_array_size(cli_at(cli_export(""), "run/doubts")), 0);
    fixture_sql("vmduel.db", "UPDATE cases SET checked_against = 'b'");
    cr_expect_str_eq(cli_text_at(cli_export(""), "run/doubts/0"),
                     "The outputs of x/one were checked only against b.");
}

Test(document, a_failed_cell_has_no_figures_and_leaves_the_mean) {
    fixture_add_run(drifting);
    fixture_sql("vmduel.db",
                "UPDATE cells SET status = 'crash' WHERE case_id = 11 AND engine_id = 1");
    json_t *document = cli_export("");
    cr_expect(json_is_null(cli_at(document, "results/3/steps")));
    cr_expect(json_is_null(cli_at(document, "results/3/ratio")));
    expect_number(document, "run/summary/1/time/value", 0.5);
    cli_expect_text(cli_text_at(document, "run/doubts/0"), "1 of 4 cells failed");
    cli_expect_text(cli_run("runs").out, "1 failed");
}

Test(document, unequal_guest_work_is_unfair_only_at_one_level) {
    fixture_add_run(steady);
    cr_expect_eq(json_array_size(cli_at(cli_export(""), "run/unfair")), 0);
    fixture_sql("vmduel.db", "UPDATE cells SET loads = 99 WHERE engine_id = 1");
    cli_expect_text(cli_text_at(cli_export(""), "run/unfair/0"), "b made 99 loads and a made 2");
    fixture_sql("vmduel.db", "UPDATE engines SET level = 'O0' WHERE engine_id = 1");
    cr_expect_eq(json_array_size(cli_at(cli_export(""), "run/unfair")), 0);
}

Test(document, text_stays_text) {
    FixtureCase cases[] = {steady[0], {0}};
    cases[0].workload = "=SUM(A1)";
    fixture_add_run(cases);
    const char *note = "-1,\"два\"'); DROP TABLE runs; --\nline";
    cli_expect(0, cli_run("note", "1", "--", note));
    cr_expect_str_eq(cli_text_at(cli_export("1"), "run/note"), note);
    const char *csv = cli_expect(0, cli_run("export", "--format", "csv")).out;
    cr_expect(g_str_has_prefix(csv, "workload,case,engine,run,host,status,code_bytes,"));
    cli_expect_text(csv, "\n'=SUM(A1),one,b,1,1,ok,100,");
    cli_expect_text(csv, ",\"'-1,\"\"два\"\"'); DROP TABLE runs; --\nline\",extra\n");
}

Test(document, samples_come_on_request) {
    fixture_add_run(steady);
    cr_expect_null(json_object_get(cli_at(cli_export(""), "results/0"), "samples"));
    expect_number(cli_export("--samples"), "results/1/samples/2/executions/0", 1011);
    cli_expect_text(cli_run("export", "--format=csv", "--samples").out,
                    "\nx,one,b,1,1,2,1,2,1,0,1011\n");
}

Test(document, breakeven_is_a_run_like_any_other) {
    fixture_add_run(steady);
    g_autoptr(Store) store = fixture_open("vmduel.db");
    RunRecord run = {run_type(), .kind = "breakeven", .version = "1", .command = "vmduel breakeven",
                     .shards = 1};
    HostRecord host = {host_type(), .shard = 1, .seed = 1};
    json_t *curve = cli_json("{\"nodes\": 7, \"points\": [{\"rows\": 10, \"total_ns\": 5}]}");
    store_begin(store, STORE_WRITE);
    runs_start(store, &run, &host);
    store_insert(store, &(CurveRecord){curve_type(), host.run, host.shard, 0, curve});
    cr_assert(store_end(store, NULL));
    cr_expect(json_is_false(cli_at(cli_export(""), "run/complete")));
    store_begin(store, STORE_WRITE);
    runs_finish(store, &host);
    cr_assert(store_end(store, NULL));
    cr_expect(
        json_equal(cli_at(cli_export(""), "run/breakeven/0/points"), cli_at(curve, "points")));
    expect_number(cli_export("1 --full"), "latest_breakeven/breakeven/0/nodes", 7);
    cr_expect_str_eq(
        cli_run("export", "--format", "csv").out,
        "nodes,engine,adapts,predicted_gap,observed_gap,rows,total_ns\n7,,false,,,10,5\n");
}
