#include "runner/store/store.h"
#include "tests/results/fixture.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>
#include <sqlite3.h>

TestSuite(store, .fini = cli_clean_up);

static const FixtureCase first[] = {{"x", "one", {{8, 8, 8, 8}, {4, 4, 4, 4}}, {2, 1}}, {0}};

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
    const char *hash = blobs_put_value(store, cli_json("[1, 2]"));
    blobs_put_value(store, cli_json("[1,2]"));
    g_autoptr(json_t) rows = store_rows(store, "SELECT hash FROM blobs", "");
    g_autoptr(json_t) text = blobs_get(store, hash);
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
    g_autoptr(json_t) rows = store_rows(
        store,
        "SELECT (SELECT count(*) FROM results) AS results, (SELECT count(*) FROM breakeven),"
        " (SELECT sum(time_ns) FROM samples WHERE engine = 'b') AS time,"
        " (SELECT sum(executions) FROM opcode_counts WHERE opcode = 'ADD') AS adds,"
        " (SELECT max(value) FROM counter_values WHERE event = 'cycles') AS cycles",
        "");
    cr_assert(store_end(store, NULL));
    const json_t *row = json_array_get(rows, 0);
    cr_expect_eq(field_integer(row, "results"), 2);
    cr_expect_eq(field_integer(row, "time"), 16);
    cr_expect_eq(field_integer(row, "adds"), 10);
    cr_expect_eq(field_integer(row, "cycles"), 9);
}
