#include "runner/store/blobs.h"
#include "tests/results/fixture.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>
#include <sqlite3.h>

TestSuite(store, .fini = cli_clean_up);

static const FixtureCase first[] = {{"x", "one", {{8, 8, 8, 8}, {4, 4, 4, 4}}, {2, 1}}, {0}};
static const FixtureCase second[] = {
    {"y", "one", {{8000, 8000, 8000, 8000}, {1000, 1000, 1000, 1000}}, {2, 1}}, {0}};

static void expect_refused(const char *cause) {
    cli_expect(0, cli_shell("cp vmduel.db before"));
    static const char *const commands[] = {"runs", "note 1 x", "bench sieve --quick --on tree",
                                           "merge vmduel.db --db other.db"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        cli_expect_text(cli_expect(1, cli_shell("vmduel %s", commands[i])).err, cause);
    cr_expect_str_eq(cli_shell("cmp vmduel.db before && ls").out, "before\nvmduel.db\n");
}

Test(store, a_file_that_is_no_database_is_left_alone) {
    cli_write("vmduel.db", "my notes\n");
    expect_refused("not a vmduel database");
}

Test(store, another_programs_database_is_left_alone) {
    sqlite3 *database = NULL;
    sqlite3_open(cli_path("vmduel.db"), &database);
    sqlite3_exec(database, "PRAGMA journal_mode = WAL; CREATE TABLE runs (distance)", NULL, NULL,
                 NULL);
    sqlite3_close(database);
    expect_refused("not a vmduel database");
}

Test(store, a_newer_database_is_left_alone) {
    fixture_sql("vmduel.db", "PRAGMA user_version = 99");
    expect_refused("newer vmduel");
}

Test(store, reading_creates_nothing) {
    cli_expect_text(cli_expect(1, cli_run("export")).err, "there is no database vmduel.db");
    cli_expect_text(cli_expect(1, cli_run("runs", "--db", ".")).err, "not a regular file");
    cr_expect_str_eq(cli_shell("ls").out, "");
}

Test(store, an_unknown_run_is_named) {
    fixture_add_run(first);
    cli_expect_text(cli_expect(1, cli_run("export", "2")).err, "has no run 2");
    cli_expect_text(cli_expect(2, cli_run("note", "one", "x")).err, "not 'one'");
}

Test(store, a_failed_transaction_leaves_nothing) {
    fixture_add_run(first);
    g_autoptr(Store) store = fixture_open("vmduel.db");
    g_autoptr(GError) error = NULL;
    store_begin(store, STORE_WRITE);
    store_execute(store, "PRAGMA max_page_count = 1", "");
    runs_set_note(store, 1, "lost");
    store_execute(store, "INSERT INTO blobs VALUES ('big', zeroblob(1000000))", "");
    cr_assert_not(store_end(store, &error));
    cli_expect_text(error->message, "disk is full");
    cr_expect_str_eq(cli_text_at(cli_export(""), "run/note"), "");
}

Test(store, a_blob_is_stored_once_and_reads_as_gzip) {
    g_autoptr(Store) store = fixture_open("vmduel.db");
    store_begin(store, STORE_WRITE);
    g_autoptr(json_t) hash = blobs_put_value(store, cli_json("[1, 2]"));
    json_decref(blobs_put_value(store, cli_json("[1,2]")));
    g_autoptr(json_t) rows = store_rows(store, "SELECT hash FROM blobs", "");
    g_autoptr(json_t) text = blobs_get(store, json_string_value(hash));
    cr_assert(store_end(store, NULL));
    cr_expect_eq(json_array_size(rows), 1);
    cr_expect_str_eq(cli_shell("echo %s | base64 -d | gunzip", json_string_value(text)).out,
                     "[1,2]");
}

Test(store, the_views_answer_plain_sql) {
    fixture_add_run(first);
    fixture_sql("vmduel.db", "UPDATE cells SET opcodes = '{\"ADD\": 5}',"
                             " counters = '{\"cycles\": {\"value\": 9, \"running\": 1}}'");
    g_autoptr(Store) store = fixture_open("vmduel.db");
    store_begin(store, STORE_READ);
    g_autoptr(json_t) row = store_row(
        store,
        "SELECT (SELECT count(*) FROM results) AS results, (SELECT count(*) FROM breakeven),"
        " (SELECT sum(time_ns) FROM samples WHERE engine = 'b') AS time,"
        " (SELECT sum(executions) FROM opcode_counts WHERE opcode = 'ADD') AS adds,"
        " (SELECT max(value) FROM counter_values WHERE event = 'cycles') AS cycles",
        "");
    cr_assert(store_end(store, NULL));
    cr_expect_eq(field_integer(row, "results"), 2);
    cr_expect_eq(field_integer(row, "time"), 16);
    cr_expect_eq(field_integer(row, "adds"), 10);
    cr_expect_eq(field_integer(row, "cycles"), 9);
}

Test(store, merge_names_missing_shards_and_can_be_repeated) {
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

Test(store, merge_replaces_an_unfinished_copy_but_never_a_finished_one) {
    fixture_add_shard("done.db", 1, 1, first);
    cli_expect(0, cli_shell("cp done.db early.db"));
    fixture_sql("early.db", "UPDATE hosts SET finished = NULL");
    cli_expect_text(cli_run("merge", "early.db").err, "incomplete");
    cli_expect(0, cli_shell("vmduel merge done.db && vmduel merge early.db"));
    json_t *document = cli_export("");
    cr_expect_eq(cli_number_at(document, "run/id"), 1);
    cr_expect(json_is_true(cli_at(document, "run/complete")));
}

Test(store, merge_keeps_different_experiments_and_repetitions_apart) {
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
