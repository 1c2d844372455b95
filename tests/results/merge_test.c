#include "tests/results/fixture.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>

TestSuite(merge, .fini = cli_clean_up);

static const FixtureCase first[] = {{"x", "one", {{8, 8, 8, 8}, {4, 4, 4, 4}}, {2, 1}}, {0}};
static const FixtureCase second[] = {
    {"y", "one", {{8000, 8000, 8000, 8000}, {1000, 1000, 1000, 1000}}, {2, 1}}, {0}};

Test(merge, names_missing_shards_and_can_be_repeated) {
    fixture_add_shard("1.db", 1, 3, first);
    fixture_add_shard("2.db", 2, 3, second);
    fixture_add_shard("3.db", 3, 3, (FixtureCase[]){{0}});
    cli_expect_text(cli_expect(0, cli_run("merge", "1.db")).err, "Missing shards 2, 3 of 3");
    cr_expect(json_is_false(cli_at(cli_export(""), "run/complete")));
    cli_expect_text(cli_run("merge", "3.db", "2.db", "1.db", "2.db").out,
                    "run 1: 3 of 3 shards, 2 of them added now");
    json_t *document = cli_export("");
    cli_expect_text(cli_run("merge", "1.db", "2.db", "3.db", "vmduel.db").out, "0 of them");
    cr_expect(json_equal(document, cli_export("")));

    // The second host is a thousand times as slow, which no ratio shows.
    cr_expect(json_is_true(cli_at(document, "run/complete")));
    cr_expect_float_eq(cli_number_at(document, "run/summary/1/time/value"), 0.25, 1e-9);
    cr_expect_eq(cli_number_at(document, "results/2/host"), 2);
}

Test(merge, replaces_an_unfinished_copy_but_never_a_finished_one) {
    fixture_add_shard("done.db", 1, 1, first);
    cli_expect(0, cli_shell("cp done.db early.db"));
    fixture_sql("early.db", "UPDATE hosts SET finished = NULL");
    cli_expect_text(cli_run("merge", "early.db").err, "incomplete");
    cli_expect(0, cli_shell("vmduel merge done.db && vmduel merge early.db"));
    json_t *document = cli_export("");
    cr_expect_eq(cli_number_at(document, "run/id"), 1);
    cr_expect(json_is_true(cli_at(document, "run/complete")));
}

Test(merge, keeps_different_experiments_and_repetitions_apart) {
    fixture_add_shard("1.db", 1, 2, first);
    fixture_sql("1.db", "UPDATE hosts SET started = '2001-01-01T00:00:00Z'");
    fixture_add_shard("1.db", 1, 2, first);
    fixture_add_shard("2.db", 2, 2, second);
    fixture_add_shard("other.db", 2, 2, second);
    fixture_sql("other.db", "UPDATE runs SET command = 'vmduel bench --quick'");
    fixture_sql("other.db", "UPDATE hosts SET started = '2002-01-01T00:00:00Z'");
    cr_expect_str_eq(cli_run("merge", "1.db", "2.db", "other.db").out,
                     "run 1: 1 of 2 shards, 1 of them added now\n"
                     "run 2: 1 of 2 shards, 1 of them added now\n"
                     "run 3: 2 of 2 shards, 2 of them added now\n");
}

// One of two shards, begun in this year, with this description of engine b.
static void add_shard(const char *file, unsigned shard, int year, const char *description) {
    fixture_add_shard(file, shard, 2, shard == 1 ? first : second);
    g_autofree char *start =
        g_strdup_printf("UPDATE hosts SET started = '%d', name = '%s'", year, file);
    g_autofree char *isa =
        g_strdup_printf("UPDATE engines SET description = '%s' WHERE name = 'b'", description);
    fixture_sql(file, start);
    fixture_sql(file, isa);
}

// `expected` has the host of each run's shards, as in "1a+2a 1b".
static void expect_runs(const char *file, const char *expected) {
    g_autoptr(Store) store = fixture_open(file);
    store_begin(store, STORE_READ);
    g_autoptr(json_t) rows =
        store_rows(store, "SELECT * FROM runs LEFT JOIN hosts ON id = run ORDER BY id, shard", "");
    cr_assert(store_end(store, NULL));
    g_autoptr(GString) found = g_string_new(NULL);
    FOR_EACH (row, rows) {
        bool continues =
            field_integer(json_array_get(rows, row_index - 1), "id") == field_integer(row, "id");
        g_string_append_printf(found, "%s%s", continues ? "+" : " ", field_text(row, "name"));
    }
    cr_expect_str_eq(found->str + 1, expected);
}

Test(merge, joins_only_shards_of_the_same_isa_in_any_order) {
    add_shard("1a", 1, 2001, "old");
    add_shard("2a", 2, 2002, "old");
    add_shard("1b", 1, 2003, "new");
    add_shard("2b", 2, 2004, "new");
    CliResult result = cli_expect(0, cli_run("merge", "1b", "2a", "1a"));
    cli_expect_text(result.err, "run 2 takes no shard from run 1, as the description of b differs");
    expect_runs("vmduel.db", "1a+2a 1b");
    cli_expect(0, cli_shell("for s in 1a 1b 2a 2b; do vmduel merge $s --db apart.db; done"));
    expect_runs("apart.db", "1a+2a 1b+2b");
}

Test(merge, keeps_apart_whatever_changes_an_engine) {
    static const char *const changes[] = {"compiler = 'other'", "flags = '-O3'", "checks = 'guard'",
                                          "training = 'other'"};
    add_shard("1a", 1, 2001, "same");
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        cli_expect(0, cli_shell("rm -f 2a vmduel.db"));
        add_shard("2a", 2, 2002, "same");
        g_autofree char *sql = g_strconcat("UPDATE engines SET ", changes[i], NULL);
        fixture_sql("2a", sql);
        cli_expect(0, cli_run("merge", "1a", "2a"));
        expect_runs("vmduel.db", "1a 2a");
    }
}

Test(merge, never_breaks_up_a_run_for_a_newer_shard) {
    add_shard("1a", 1, 2001, "same");
    add_shard("2a", 2, 2002, "same");
    add_shard("1b", 1, 2003, "same");
    cli_expect(0, cli_shell("vmduel merge 1a 2a --db both && vmduel merge 2a both 1b"));
    expect_runs("vmduel.db", "1a+2a 1b");
}

Test(merge, gives_a_stored_run_the_newest_shard_that_it_lacks) {
    add_shard("1a", 1, 2001, "same");
    add_shard("1b", 1, 2002, "same");
    add_shard("2a", 2, 2003, "same");
    cli_expect(0, cli_shell("vmduel merge 2a && vmduel merge 1a 1b"));
    expect_runs("vmduel.db", "1b+2a 1a");
}

Test(merge, takes_apart_a_run_that_was_stored_mixed) {
    add_shard("2a", 2, 2002, "old");
    add_shard("1b", 1, 2003, "old");
    cli_expect(0, cli_run("merge", "2a", "1b", "--db", "mixed"));
    fixture_sql("mixed", "UPDATE engines SET description = 'new' WHERE shard = 1 AND name = 'b'");
    add_shard("1a", 1, 2001, "old");
    cli_expect(0, cli_run("merge", "mixed", "1a"));
    expect_runs("vmduel.db", "1a+2a 1b");
}

Test(merge, finds_the_partners_of_a_shard_that_first_came_unloaded) {
    add_shard("1a", 1, 2001, "same");
    add_shard("2a", 2, 2002, "same");
    cli_expect(0, cli_shell("cp 1a early"));
    fixture_sql("early", "UPDATE hosts SET finished = NULL");
    fixture_sql("early", "DELETE FROM engines");
    cli_expect(0, cli_shell("vmduel merge early 2a && vmduel note 1 mine && vmduel merge 1a"));
    expect_runs("vmduel.db", "1a+2a");
    cr_expect_str_eq(cli_text_at(cli_export(""), "run/note"), "mine");
}

Test(merge, keeps_both_copies_of_a_run_that_was_finished_twice) {
    fixture_add_shard("one", 1, 1, first);
    cli_expect(0, cli_shell("cp one two"));
    fixture_sql("two", "UPDATE trials SET time_ns = 9 WHERE round = 3");
    cli_expect(0, cli_shell("vmduel merge one two && vmduel merge two one"));
    expect_runs("vmduel.db", "one one");
}

Test(merge, keeps_the_note_of_every_copy_once) {
    fixture_add_shard("one", 1, 1, first);
    cli_expect(
        0, cli_shell(
               "cp one two && cp one three && cp one plain && vmduel note 1 'hot day' --db one &&"
               "vmduel note 1 'hot' --db two && vmduel note 1 'hot day; noisy' --db three"));
    cli_expect(0, cli_run("merge", "one", "two", "plain"));
    cr_expect_str_eq(cli_text_at(cli_export(""), "run/note"), "hot day; hot");
    cli_expect(0, cli_run("merge", "three", "two", "one", "vmduel.db"));
    cr_expect_str_eq(cli_text_at(cli_export(""), "run/note"), "hot day; hot; noisy");
    expect_runs("vmduel.db", "one");
}

Test(merge, keeps_the_note_of_every_shard) {
    add_shard("1a", 1, 2001, "same");
    add_shard("2a", 2, 2002, "same");
    cli_expect(
        0, cli_shell(
               "vmduel note 1 alpha --db 1a && vmduel note 1 beta --db 2a && vmduel merge 2a 1a"));
    cr_expect_str_eq(cli_text_at(cli_export(""), "run/note"), "alpha; beta");
}
