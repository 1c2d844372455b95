// `vmduel compare` on runs with chosen figures.
#include "tests/results/fixture.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>
#include <math.h>

#define STEADY {1000, 1001, 999, 1000}
static const FixtureCase cases[] = {
    {"x", "one", {STEADY, {990, 1010, 1011, 990}, STEADY}, {100, 100}},
    {"y", "one", {STEADY, STEADY, STEADY}, {500, 500}},
    {0},
};

#define X_ON_B " WHERE run = ?1 AND case_id = 10 AND engine_id = 1"

static void add_first_run(void) {
    fixture_add_hashed_run(cases, NULL);
}

TestSuite(compare, .init = add_first_run, .fini = cli_clean_up);

#define add_run(...) fixture_add_hashed_run(cases, CHANGES(__VA_ARGS__))

static json_t *latest_changes(void) {
    return cli_json(cli_expect(0, cli_run("compare", "1", "latest", "--format", "json")).out);
}

// `objection` is NULL if the gate should pass.
static void expect_gate(const char *options, const char *objection) {
    CliResult result = cli_expect(objection != NULL,
                                  cli_shell("vmduel compare 1 latest --fail-above %s", options));
    if (objection)
        cli_expect_text(result.err, objection);
}

Test(compare, says_what_moved_beyond_noise) {
    add_run("UPDATE trials SET time_ns = 2 * time_ns" X_ON_B,
            "UPDATE engines SET flags = '-O3' WHERE run = ?1 AND name = 'b'");
    const char *out = cli_expect(0, cli_run("compare", "1", "2")).out;
    cli_expect_text(out, "b flags");
    cli_expect_text(out,
                    "1 of 4 cells moved beyond noise: 0 down, 1 up. Slower: x/one on b (+100.0%).");
    cli_expect_text(out, "In the mean, b is slower beyond noise (+41.4%).");
    cli_expect_text(out, "In steps, 0 of 4 cells changed.");
    json_t *mean = cli_at(latest_changes(), "means/1/time");
    cr_expect_float_eq(cli_number_at(mean, "value"), sqrt(2), 1e-9);
    cr_expect(cli_number_at(mean, "low") < sqrt(2) && cli_number_at(mean, "high") > sqrt(2));
    expect_gate("10", "x/one on b rose by more than 10% in time");
    expect_gate("150", NULL);
    cli_expect(0, cli_run("compare", "2", "1", "--fail-above", "0"));
}

Test(compare, a_workload_weighs_the_same_however_many_cases_it_has) {
    FixtureCase three[] = {cases[0], cases[0], cases[1], {0}};
    three[1].name = "two";
    fixture_add_hashed_run(three, NULL);
    fixture_add_hashed_run(
        three, CHANGES("UPDATE cells SET steps = 4 * steps WHERE run = ?1 AND case_id < 12"));
    json_t *changes = cli_json(cli_run("compare", "2", "3", "--format", "json").out);
    cr_expect_float_eq(cli_number_at(changes, "means/0/steps/value"), 2, 1e-9);
}

#define TWO_SPEEDS "UPDATE trials SET time_ns = 1300 + 200 * (round % 2) WHERE run = ?1"

Test(compare, trials_of_one_layout_count_once) {
    add_run(TWO_SPEEDS);
    cr_expect_str_eq(cli_text_at(latest_changes(), "means/0/time/verdict"), "slower");
    add_run(TWO_SPEEDS, "UPDATE trials SET layout = round % 2 WHERE run = ?1");
    json_t *changes = latest_changes();
    cr_expect_str_eq(cli_text_at(changes, "cells/0/time/ratio/verdict"), "no clear difference");
    cr_expect_str_eq(cli_text_at(changes, "means/0/time/verdict"), "no clear difference");
}

Test(compare, one_trial_gives_no_verdict) {
    add_run("DELETE FROM trials WHERE run = ?1 AND round > 0",
            "UPDATE runs SET settings = '{\"trials\": 1}' WHERE id = ?1");
    cli_expect_text(cli_text_at(latest_changes(), "findings/0"), "too few trials to tell");
}

Test(compare, a_rise_within_noise_passes) {
    add_run("UPDATE trials SET time_ns = time_ns + 400 * (round % 2)" X_ON_B);
    expect_gate("5", NULL);
}

Test(compare, gates_on_each_metric_or_on_those_chosen) {
    add_run("UPDATE cells SET code_bytes = 200" X_ON_B);
    expect_gate("50", "x/one on b rose by more than 50% in code size: +100.0%");
    expect_gate("100", NULL);
    expect_gate("0 --metrics steps,time", NULL);
    add_run("UPDATE cells SET steps = 110" X_ON_B);
    expect_gate("10", NULL);
    expect_gate("9.9 --metrics steps", "in steps");
    expect_gate("0 --metrics code_bytes", NULL);
    add_run("UPDATE trials SET time_ns = 3 * time_ns WHERE run = ?1");
    expect_gate("0 --metrics code_bytes,steps", NULL);
    expect_gate("0 --metrics steps --metrics time", "in time");
    cli_expect_text(cli_expect(2, cli_run("compare", "1", "2", "--metrics", "size")).err,
                    "code_bytes, steps and time");
    cli_expect(2, cli_run("compare", "1", "2", "--metrics", ""));
}

Test(compare, a_vanished_cell_fails_the_gate_and_a_new_one_does_not) {
    fixture_add_hashed_run(cases + 1, NULL);
    expect_gate("100 --metrics steps", "x/one on a has vanished from run 2");
    cli_expect_text(cli_run("compare", "1", "2").out, "No comparison for x/one: only in run 1.");
    cr_expect_str_eq(cli_text_at(latest_changes(), "means/0/time/coverage"), "1 of 2 cases");
    cli_expect(0, cli_run("compare", "2", "1", "--fail-above", "0"));
    add_run("UPDATE engines SET name = 'c', description = 'c' WHERE run = ?1 AND name = 'b'");
    expect_gate("100", "y/one on b has vanished");
}

Test(compare, a_newly_failed_cell_fails_the_gate_and_is_named) {
    add_run("UPDATE cells SET status = 'trap: stack overflow'" X_ON_B);
    expect_gate("100 --metrics code_bytes", "x/one on b is no longer ok: trap: stack overflow");
    json_t *changes = latest_changes();
    cr_expect_str_eq(cli_text_at(changes, "gaps/0"),
                     "No comparison for x/one on b: failed in run 2 (trap: stack overflow).");
    cr_expect_str_eq(cli_text_at(changes, "means/1/time/verdict"), "incomplete");
    cli_expect(0, cli_run("compare", "2", "1", "--fail-above", "0"));
    cli_expect(0, cli_run("compare", "2", "2", "--fail-above", "0"));
    add_run("UPDATE cells SET status = 'incomplete'" X_ON_B);
    expect_gate("100", "no longer ok: incomplete");

    fixture_add_hashed_run(cases + 1, NULL);
    cli_expect_text(cli_expect(1, cli_run("compare", "4", "2", "--fail-above", "100")).err,
                    "x/one on b is not ok");
}

Test(compare, a_gate_with_nothing_to_hold_fails) {
    fixture_sql("vmduel.db", "UPDATE cells SET steps = NULL, code_bytes = NULL");
    expect_gate("0", NULL);
    expect_gate("0 --metrics steps", "no figure in common");
}

static void expect_gaps(const char *code_bytes, const char *steps, const char *time) {
    const char *const keys[] = {"code_bytes", "steps", "time"};
    const char *const gaps[] = {code_bytes, steps, time};
    json_t *cell = cli_at(latest_changes(), "cells/0");
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        cr_expect(field_is(cli_at(cell, keys[i]), "gap", gaps[i]), "%s", keys[i]);
        cr_expect_eq(json_is_null(cli_at(cli_at(cell, keys[i]), "ratio")), gaps[i] != NULL);
    }
}

#define QUICKER "UPDATE trials SET time_ns = time_ns / 10 WHERE run = ?1"

Test(compare, another_input_leaves_only_the_size) {
    add_run("UPDATE cases SET input_hash = 'less' WHERE run = ?1", QUICKER);
    expect_gaps(NULL, "another input", "another input");
    cr_expect_null(strstr(cli_run("compare", "1", "2").out, "aster"));
    expect_gate("5", "cannot be compared in steps: another input");
    expect_gate("5 --metrics code_bytes", NULL);
}

Test(compare, another_processor_leaves_the_counts) {
    add_run("UPDATE hosts SET name = 'twin' WHERE run = ?1");
    expect_gaps(NULL, NULL, NULL);
    add_run("UPDATE hosts SET core_kind = 'efficiency' WHERE run = ?1");
    expect_gaps(NULL, NULL, "another processor");
    add_run("UPDATE hosts SET processor = 'slide rule' WHERE run = ?1", QUICKER);
    expect_gaps(NULL, NULL, "another processor");
    expect_gate("5", "cannot be compared in time: another processor");
    expect_gate("0 --metrics code_bytes,steps", NULL);
}

Test(compare, each_case_has_the_processor_of_its_own_shard) {
    fixture_add_shard("vmduel.db", 1, 2, (FixtureCase[]){cases[0], {0}});
    fixture_add_shard("vmduel.db", 2, 2, cases + 1);
    fixture_sql("vmduel.db", "UPDATE hosts SET processor = 'slide rule' WHERE shard = 2");
    fixture_sql("vmduel.db", "UPDATE cases SET source_hash = workload, input_hash = name");
    cr_expect_str_eq(cli_text_at(latest_changes(), "gaps/0"),
                     "No comparison of time for y/one: another processor.");
}

#define EDITED "UPDATE cases SET source_hash = 'edited' WHERE run = ?1 AND workload = 'x'"

Test(compare, an_edited_program_is_compared_while_its_output_stays) {
    add_run(EDITED);
    expect_gaps(NULL, NULL, NULL);
    cli_expect_text(cli_run("compare", "1", "2").out,
                    "edited, and gives the same output, in x/one.");
    add_run(EDITED, "UPDATE cells SET output_hash = 'other' WHERE run = ?1", QUICKER);
    static const char gap[] = "another program, with another output";
    expect_gaps(gap, gap, gap);
}

Test(compare, contents_outweigh_names) {
    add_run("UPDATE engines SET name = iif(name = 'a', 'b', 'a') WHERE run = ?1 AND NOT is_control",
            "UPDATE cases SET workload = iif(workload = 'x', 'y', 'x') WHERE run = ?1");
    expect_gate("0", NULL);
    cr_expect_eq(cli_number_at(latest_changes(), "cells/0/steps/before"), 100);
}

Test(compare, a_tie_is_not_broken_by_order) {
    fixture_sql("vmduel.db", "UPDATE engines SET isa = 'mine'");
    add_run("UPDATE engines SET isa = 'mine', name = name || '2', description = name || '2' WHERE "
            "run = ?1");
    cr_expect_str_eq(cli_text_at(latest_changes(), "findings/0"),
                     "Nothing in these two runs can be compared.");
}

Test(compare, a_rise_and_a_fall_that_cancel_leave_the_mean_the_same) {
    add_run("UPDATE cells SET steps = iif(case_id = 10, steps * 2, steps / 2) WHERE run = ?1");
    cr_expect_str_eq(cli_text_at(latest_changes(), "means/0/steps/verdict"), "same");
    cr_expect_null(strstr(cli_expect(0, cli_run("compare", "1", "2")).out, "0.000000000%"));
}

Test(compare, the_hash_of_an_experiment_is_no_setting) {
    add_run("UPDATE runs SET settings = json_set(settings, '$.experiment', 'abc') WHERE id = ?1");
    cr_expect_eq(json_array_size(cli_at(latest_changes(), "setup")), 0);
}
