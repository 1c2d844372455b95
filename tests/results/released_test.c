// A database of schema version 1, as the first release stored it, opens whole. It has two namesake
// programs on an ISA given by its path; the same in two shards and the other order; a run that
// failed; and a break-even run.
#include "tests/results/fixture.h"
#include "tests/support/cli.h"
#include "tests/support/fields_copy.h"

#include <criterion/criterion.h>

#define ENGINE "./two.isa:nofuse"

static void restore(void) {
    g_autofree char *dump = g_shell_quote(cli_source_path("tests/results/version-1.sql"));
    cli_expect(0, cli_shell("sqlite3 -bail vmduel.db < %s && cp vmduel.db untouched", dump));
}

TestSuite(released, .init = restore, .fini = cli_clean_up);

Test(released, runs_lists_it) {
    const char *out = cli_expect(0, cli_run("runs")).out;
    cli_expect_text(out, "first, with \"quotes\"");
    cli_expect_text(out, "1 failed");
    cli_expect_text(out, "vmduel breakeven");
}

Test(released, export_gives_every_stored_figure) {
    g_autoptr(Store) store = fixture_open("vmduel.db");
    store_begin(store, STORE_READ);
    g_autoptr(json_t) stored = store_rows(
        store, "SELECT * FROM results WHERE run < 3 ORDER BY run, case_id, engine_id", "");
    cr_assert(store_end(store, NULL));
    json_t *results = cli_at(cli_export("1 --samples"), "results");
    json_array_extend(results, cli_at(cli_export("2 --samples"), "results"));
    cr_assert_eq(json_array_size(results), 8);
    FOR_EACH (result, results) {
        const char *keys =
            "workload engine status code_bytes steps loads time_ns compile_ns opcodes";
        g_autoptr(json_t) given = fields_copy(json_object(), result, keys);
        g_autoptr(json_t) kept =
            fields_copy(json_object(), json_array_get(stored, result_index), keys);
        cr_expect(json_equal(given, kept));
        cr_expect_eq(json_array_size(cli_at(result, "samples")), 2);
    }
    cr_expect_str_eq(cli_text_at(cli_export("2 --baseline " ENGINE), "run/baseline"), ENGINE);
    cr_expect_str_eq(cli_text_at(cli_export("3"), "results/0/status"), "trap: division by zero");
    cr_expect_eq(json_array_size(cli_at(cli_export("4"), "run/breakeven")), 7);
}

Test(released, every_format_reads_it_and_leaves_it_as_it_was) {
    cli_expect(0, cli_shell("for run in 1 2 3 4; do\n"
                            "  for format in csv markdown latex; do\n"
                            "    vmduel export $run --format $format || exit\n"
                            "  done\n"
                            "  vmduel compare 1 $run && vmduel report $run -o $run.html || exit\n"
                            "done; cmp vmduel.db untouched"));
    json_t *document = cli_export("2 --full");
    cli_expect_text(cli_read("2.html"), field_text(cli_at(document, "blobs"),
                                                   cli_text_at(document, "results/0/listing")));
    cr_expect_eq(json_object_size(cli_at(document, "isas")), 1);
    cr_expect_eq(json_array_size(cli_at(document, "history/0/cells")), 4);
}

Test(released, compare_pairs_its_namesakes_by_content) {
    cli_expect(0,
               cli_run("compare", "1", "2", "--fail-above", "0", "--metrics", "code_bytes,steps"));
}

Test(released, merge_copies_it_whole_and_joins_its_shards) {
    cli_expect(
        0, cli_shell(
               "for shard in 1 2; do\n"
               "  cp vmduel.db without-$shard\n"
               "  sqlite3 without-$shard \"DELETE FROM hosts WHERE run = 2 AND shard = $shard\"\n"
               "  vmduel merge without-$shard --db copy.db || exit\n"
               "done"));
    cli_expect(
        0,
        cli_shell(
            "for run in 1 2 3 4; do\n"
            "  cmp <(vmduel export $run --full) <(vmduel export $run --full --db copy.db) || exit\n"
            "done"));
}
