// The history in the exported document.
#include "tests/results/fixture.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>

TestSuite(history, .fini = cli_clean_up);

#define STEADY {1000, 1001, 999, 1000}
static const FixtureCase cases[] = {{"x", "one", {STEADY, STEADY, STEADY}, {100, 50}}, {0}};

#define add_run(...) fixture_add_hashed_run(cases, CHANGES(__VA_ARGS__))

static json_t *comparisons_of(const json_t *document, const char *path) {
    cli_write("blob", field_text(cli_at(document, "blobs"), cli_text_at(document, path)));
    return cli_json(cli_shell("base64 -d blob | gunzip").out);
}

Test(history, holds_what_compare_says_of_any_two_runs) {
    fixture_add_hashed_run(cases, NULL);
    add_run("UPDATE trials SET time_ns = 2 * time_ns WHERE run = ?1");
    add_run("UPDATE cells SET status = 'crash' WHERE run = ?1 AND engine_id = 1");
    fixture_add_hashed_run(cases, NULL);
    json_t *document = cli_export("--full");
    for (int later = 2; later <= 4; later++) {
        g_autofree char *path = g_strdup_printf("history/%d/comparisons", later - 1);
        json_t *comparisons = comparisons_of(document, path);
        cr_assert_eq(json_array_size(comparisons), later - 1);
        FOR_EACH (held, comparisons) {
            json_t *said = cli_json(
                cli_shell("vmduel compare %zu %d --format json", held_index + 1, later).out);
            cr_expect(json_equal(cli_at(held, "findings"), cli_at(said, "findings")));
            cr_expect(json_equal(cli_at(held, "gaps"), cli_at(said, "gaps")));
        }
    }
    cr_expect_float_eq(cli_number_at(document, "history/1/cells/0/change/value"), 0.5, 1e-6);
    cr_expect_eq(cli_number_at(document, "history/2/failed"), 1);
}

Test(history, plots_only_what_is_comparable_and_says_why) {
    add_run("UPDATE cases SET input_hash = 'large' WHERE run = ?1");
    add_run("UPDATE hosts SET processor = 'slide rule' WHERE run = ?1");
    add_run("UPDATE hosts SET processor = 'slide rule' WHERE run = ?1");
    fixture_add_hashed_run(cases, NULL);
    json_t *document = cli_export("--full");
    cr_expect(json_equal(
        cli_at(document, "history/0/cells/0"),
        cli_json("{\"workload\": \"x\", \"case\": \"one\", \"engine\": \"a\","
                 "\"code_bytes\": 100, \"steps\": null, \"time_ns\": null, \"change\": null}")));
    cr_expect_eq(cli_number_at(document, "history/1/cells/0/steps"), 100);
    cr_expect(json_is_null(cli_at(document, "history/1/cells/0/time_ns")));
    cr_expect(
        json_equal(cli_at(document, "trend/left_out/time"),
                   cli_json("[\"Runs 2 and 3 are left out for all 2 cells: another processor.\","
                            " \"Run 1 is left out for all 2 cells: another input.\"]")));
    cr_expect_eq(json_array_size(cli_at(document, "trend/left_out/code_bytes")), 0);
}

Test(history, a_failure_keeps_the_good_runs_that_agree) {
    add_run("UPDATE cases SET source_hash = 'first' WHERE run = ?1",
            "UPDATE cells SET output_hash = 'other' WHERE run = ?1");
    fixture_add_hashed_run(cases, NULL);
    add_run(
        "UPDATE cases SET source_hash = 'broken' WHERE run = ?1",
        "UPDATE cells SET status = 'trap: division by zero', output_hash = NULL WHERE run = ?1");
    json_t *document = cli_export("--full");
    cr_expect_eq(json_array_size(cli_at(document, "history/0/cells")), 0);
    cr_expect_eq(cli_number_at(document, "history/1/cells/0/time_ns"), 1000);
    cli_expect_text(cli_text_at(document, "trend/left_out/time/0"),
                    "Run 3 is left out for all 2 cells: failed (trap: division by zero)");
}

// Copies run 1 to the numbers from 2 to `last`.
static void copy_first_run(int last) {
    cli_expect(
        0, cli_shell("for table in runs hosts engines cases cells trials; do\n"
                     "  key=run; [ $table = runs ] && key=id\n"
                     "  echo \"CREATE TEMP TABLE copies AS SELECT $table.*, value FROM $table, "
                     "generate_series(2, %d);\n"
                     "    UPDATE copies SET $key = value; ALTER TABLE copies DROP COLUMN value;\"\n"
                     "  [ $table = hosts ] && echo 'UPDATE copies SET uuid = run;'\n"
                     "  echo \"INSERT INTO $table SELECT * FROM copies; DROP TABLE copies;\"\n"
                     "done | sqlite3 -bail vmduel.db",
                     last));
}

Test(history, does_not_grow_with_the_database) {
    fixture_add_hashed_run(cases, NULL);
    copy_first_run(1000);
    CliResult early = cli_expect(0, cli_run("export", "100", "--full"));
    CliResult late = cli_expect(0, cli_run("export", "--full"));
    cr_expect_lt(late.out_size, early.out_size + early.out_size / 20);
    cr_expect_eq(cli_number_at(cli_json(late.out), "trend/older_runs"), 970);
}

Test(history, large_runs_have_fewer_pairs) {
    enum { COUNT = 60 };
    FixtureCase many[COUNT + 1] = {0};
    char names[COUNT][4];
    for (int i = 0; i < COUNT; i++) {
        g_snprintf(names[i], sizeof names[i], "%d", i);
        many[i] = cases[0];
        many[i].workload = names[i];
    }
    fixture_add_hashed_run(many, NULL);
    copy_first_run(16);
    json_t *document = cli_export("--full");
    cr_expect_eq(json_array_size(comparisons_of(document, "history/15/comparisons")), 15);
    cr_expect(json_is_null(cli_at(document, "history/1/comparisons")));
}
