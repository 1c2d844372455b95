// What the document lets be averaged, compared and called faster.
#include "tests/results/fixture.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>

TestSuite(coverage, .fini = cli_clean_up);

#define expect_text_at(document, path, text) cr_expect_str_eq(cli_text_at(document, path), text)

// b takes about half of a's time. The cases are numbered from 10.
#define CASE(workload, name)                                                                       \
    {workload, name, {{800, 810, 790, 800}, {400, 401, 399, 400}, {800, 810, 790, 800}}, {10, 5}}

static const FixtureCase cases[] = {CASE("x", "one"), CASE("x", "two"), CASE("y", "one"), {0}};

static void fail_cells(const char *condition) {
    g_autofree char *sql = g_strconcat("UPDATE cells SET status = 'crash' WHERE ", condition, NULL);
    fixture_sql("vmduel.db", sql);
}

Test(coverage, a_whole_run_has_a_winner) {
    fixture_add_run(cases);
    json_t *run = cli_at(cli_export(""), "run");
    cr_expect(json_is_null(cli_at(run, "summary/1/time/coverage")));
    expect_text_at(run, "summary/1/missing/branch_misses", "not measured");
    cli_expect_text(cli_text_at(run, "verdict/headline"),
                    "b is fastest: it runs 2.00× as fast as a");
    cli_expect_text(cli_text_at(run, "verdict/detail"), "clearly ahead of a on 2 of 2 programs");
}

Test(coverage, no_engine_gains_by_failing) {
    fixture_add_run(cases);
    fail_cells("case_id = 12 AND engine_id = 1");
    json_t *run = cli_at(cli_export(""), "run");
    expect_text_at(run, "summary/1/time/verdict", "incomplete");
    expect_text_at(run, "summary/1/steps/coverage", "1 of 2");
    expect_text_at(run, "summary/1/time/gaps/0/workload", "y");
    expect_text_at(run, "summary/1/time/gaps/0/reason", "failed");
    expect_text_at(run, "verdict/headline", "No verdict: no other engine finished all that a did.");
    expect_text_at(run, "verdict/detail", "b is not ranked: it failed on y/one.");
}

Test(coverage, a_winner_beside_an_unranked_engine_is_not_the_fastest_of_all) {
    fixture_add_run(cases);
    fixture_sql("vmduel.db", "UPDATE engines SET is_control = 0, name = 'c' WHERE is_control");
    fail_cells("case_id = 12 AND engine_id = 2");
    cli_expect_text(cli_text_at(cli_export(""), "run/verdict/headline"),
                    "b is fastest of those ranked");
}

Test(coverage, one_failed_case_of_two_is_marked) {
    fixture_add_run(cases);
    fail_cells("case_id = 11 AND engine_id = 1");
    json_t *time = cli_at(cli_export(""), "run/summary/1/time");
    expect_text_at(time, "coverage", "2 of 3 cases");
    cr_expect(json_is_true(cli_at(time, "partial")));
}

Test(coverage, a_case_that_all_failed_leaves_the_rest_comparable) {
    fixture_add_run(cases);
    fail_cells("case_id = 12");
    json_t *run = cli_at(cli_export(""), "run");
    expect_text_at(run, "summary/1/time/verdict", "faster");
    expect_text_at(run, "summary/1/time/coverage", "1 of 2");
    cli_expect_text(cli_text_at(run, "verdict/scope"), "No engine finished y/one.");
}

Test(coverage, engines_that_failed_different_cases_are_not_ranked) {
    fixture_add_run(cases);
    fail_cells("(case_id = 12) = (engine_id = 1)");
    json_t *run = cli_at(cli_export(""), "run");
    expect_text_at(run, "summary/1/missing/time", "no case in common");
    cr_expect_eq(json_array_size(cli_at(run, "verdict/unranked")), 2);
}

Test(coverage, a_failed_baseline_is_blamed_for_its_gaps) {
    fixture_add_run(cases);
    fail_cells("engine_id = 0");
    json_t *full = cli_export("--full");
    expect_text_at(full, "run/summary/1/missing/time", "baseline failed");
    expect_text_at(full, "baselines/a/cells/1/steps", "baseline failed");
    expect_text_at(full, "baselines/b/cells/0/steps", "failed");
    cli_expect_text(cli_text_at(full, "run/verdict/detail"), "The baseline, a, is not ranked");
}

Test(coverage, a_missing_shard_is_shown_beside_every_mean) {
    fixture_add_shard("vmduel.db", 1, 2, cases);
    expect_text_at(cli_export(""), "run/summary/1/steps/coverage", "1 of 2 shards");
}

Test(coverage, one_trial_has_no_interval_and_no_wins) {
    fixture_add_run(cases);
    fixture_sql("vmduel.db", "DELETE FROM trials WHERE round > 0");
    fixture_sql("vmduel.db", "UPDATE runs SET settings = '{\"trials\": 1}'");
    json_t *run = cli_at(cli_export(""), "run");
    cr_expect(json_is_null(cli_at(run, "summary/0/time/low")));
    cr_expect(json_is_null(cli_at(run, "summary/1/time/wins")));
    cr_expect_null(strstr(cli_text_at(run, "verdict/detail"), "clear"));
}
