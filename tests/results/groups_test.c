// Means for each group of workloads, and when the groups are said to disagree.
#include "tests/results/fixture.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(groups, .fini = cli_clean_up);

#define expect_text_at(document, path, text) cr_expect_str_eq(cli_text_at(document, path), text)
#define ABOUT(time) {0.99 * (time), 1.01 * (time), (time), (time)}

// Engine a takes 1000 on both workloads. The control takes `third`, and can be made an engine.
static void add_run(double on_study, double on_real, double third) {
    const FixtureCase cases[] = {
        {"maze", "full", {{1000, 1000, 1000, 1000}, ABOUT(on_study), ABOUT(third)}, {10, 5}},
        {"png", "full", {{1000, 1000, 1000, 1000}, ABOUT(on_real), ABOUT(third)}, {10, 8}},
        {0}};
    fixture_add_run(cases);
    fixture_sql("vmduel.db",
                "UPDATE cases SET workload_group = iif(workload = 'maze', 'study', 'real')");
}

static json_t *verdict(void) {
    return cli_at(cli_export(""), "run/verdict");
}

Test(groups, each_has_its_means_and_the_whole_says_that_it_mixes_them) {
    add_run(500, 800, 1000);
    json_t *run = cli_at(cli_export(""), "run");
    expect_text_at(run, "cases/1/group", "real");
    expect_text_at(run, "groups/1/name", "real");
    cr_expect_float_eq(cli_number_at(run, "groups/0/summary/1/time/value"), 0.5, 0.001);
    cr_expect_float_eq(cli_number_at(run, "groups/1/summary/1/steps/value"), 0.8, 0.001);
    cr_expect_gt(cli_number_at(run, "groups/1/summary/1/time/high"), 0.8);
    cr_expect(json_is_null(cli_at(run, "groups/1/summary/1/time/coverage")));
    cli_expect_text(cli_text_at(run, "groups/1/verdict/headline"), "1.25× as fast as a");
    cli_expect_text(cli_text_at(run, "verdict/scope"),
                    "(the study's workloads and the real programs together)");
    const char *paper = cli_run("export", "--format", "markdown", "--baseline", "b").out;
    cli_expect_text(paper, "Geometric means over the real programs, relative to b");
    cli_expect_text(paper, "geometric mean, all groups");
    cli_expect_text(paper, "The groups disagree on the margin");
    cli_expect_text(cli_run("export", "--format", "csv").out, ",real\n");
}

Test(groups, intervals_that_are_apart_differ_in_margin) {
    add_run(500, 800, 1000);
    expect_text_at(verdict(), "disagreement", "margin");
    cr_expect(g_regex_match_simple("b runs 2.00× .* as fast as a on the study's workloads, but "
                                   "1.25× .* on the real programs",
                                   cli_text_at(verdict(), "groups"), 0, 0));
}

Test(groups, each_may_have_its_own_winner) {
    add_run(500, 1250, 1000);
    expect_text_at(verdict(), "disagreement", "winner");
}

Test(groups, the_order_may_differ_behind_one_winner) {
    add_run(900, 1100, 100);
    fixture_sql("vmduel.db", "UPDATE engines SET is_control = 0, name = 'c' WHERE is_control");
    expect_text_at(verdict(), "disagreement", "order");
}

Test(groups, winners_that_differ_within_the_noise_are_no_disagreement) {
    add_run(998, 1002, 1000);
    cr_expect(json_is_null(cli_at(verdict(), "disagreement")));
    cli_expect_text(cli_text_at(verdict(), "groups"), "No clear disagreement");
}

Test(groups, a_failure_is_neither_agreement_nor_disagreement) {
    add_run(500, 1250, 1000);
    fixture_sql("vmduel.db",
                "UPDATE cells SET status = 'crash' WHERE case_id = 11 AND engine_id = 1");
    cli_expect_text(cli_text_at(verdict(), "groups"), "too few results");
}

Test(groups, a_run_of_one_group_says_nothing_of_them) {
    add_run(500, 1250, 1000);
    fixture_sql("vmduel.db", "UPDATE cases SET workload_group = 'user'");
    cr_expect_eq(json_array_size(cli_at(cli_export(""), "run/groups")), 0);
    cr_expect_null(strstr(cli_run("export", "--format", "markdown").out, "group"));
}

static void expect_groups(void) {
    json_t *cases = cli_at(cli_export(""), "run/cases");
    expect_text_at(cases, "0/group", "study");
    expect_text_at(cases, "1/group", "extra");
    expect_text_at(cases, "2/group", "user");
}

Test(groups, bench_stores_them_and_an_older_database_recalls_them) {
    cli_write("png.vmc", "fn main() { write(1); }");
    CliResult result = cli_expect(0, cli_shell("vmduel bench pbkdf2 sieve png.vmc --quick "
                                               "--on ir,tree --trials 2 --executions 1"));
    cli_expect_text(result.out, "Geometric means over the extra workloads, ir = 1");
    cli_expect_text(result.out, " disagree");
    cli_expect_text(result.out, "  On the user's workloads: ");
    expect_groups();
    fixture_sql("vmduel.db", "ALTER TABLE cases DROP COLUMN workload_group");
    expect_groups();
}
