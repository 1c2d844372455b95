#include "tests/bench/setting.h"
#include "tests/support/fields_copy.h"

#define MATRIX "a.lua b.lua c.lua array-sum --quick --on s16,r32" BRIEFLY

TestSuite(shards, .init = setting_write_workloads, .fini = cli_clean_up);

Test(shards, gnu_parallel_and_merge_give_the_same_as_one_run) {
    cli_expect(0, cli_shell("vmduel bench " MATRIX " --db whole.db"));
    cli_expect(0, cli_shell("PARALLEL_HOME=$PWD parallel --plain vmduel bench " MATRIX
                            " --shard {}/3 --db shard-{}.db ::: 1 2 3"));
    cli_expect_text(cli_expect(0, cli_run("merge", "shard-1.db", "shard-3.db")).err,
                    "Missing shard 2 of 3");
    cli_expect(0, cli_shell("vmduel merge shard-*.db && vmduel merge shard-*.db"));

    json_t *whole = cli_export("--db whole.db --full");
    json_t *merged = cli_export("--full");
    setting_expect_all_ok(merged, 8);
    cr_expect_eq(cli_number_at(merged, "run/id"), 1);
    cr_expect(json_equal(cli_at(whole, "blobs"), cli_at(merged, "blobs")));
    cr_expect(json_equal(cli_at(whole, "isas"), cli_at(merged, "isas")));
    const char *keys = "workload case engine code_bytes steps modelled_misses";
    FOR_EACH (result, cli_at(merged, "results")) {
        g_autoptr(json_t) own = fields_copy(json_object(), result, keys);
        g_autoptr(json_t) other = fields_copy(
            json_object(), json_array_get(cli_at(whole, "results"), result_index), keys);
        cr_expect(json_equal(own, other));
        cr_expect_eq(cli_number_at(result, "host"), result_index / 2 % 3 + 1);
    }
}

Test(shards, in_one_database_they_join_by_themselves_even_if_empty) {
    cli_expect(0, cli_shell("for i in 2 1; do vmduel bench a.lua --on tree --shard $i/2" BRIEFLY
                            " || exit; done"));
    setting_expect_all_ok(cli_export("1"), 1);
}

// Shard 1 has a.lua and shard 2 has b.lua; both import add.vmc.
static void run_shard(int shard, const char *options) {
    cli_expect(0, cli_shell("vmduel bench a.lua b.lua --shard %d/2 %s" BRIEFLY, shard, options));
}

// `expected` has the notes of the runs, each marked if it lacks a shard.
static void expect_runs(const char *expected) {
    cr_expect_str_eq(cli_shell("sqlite3 vmduel.db \"SELECT note || iif(complete, '', '!') FROM "
                               "run_list ORDER BY note\"")
                         .out,
                     expected);
}

Test(shards, merge_pairs_by_the_isa_that_each_one_loaded) {
    cli_write("my.isa", "isa my from s16\n");
    run_shard(1, "--on my.isa:nofuse --db 1a --note 1a");
    run_shard(2, "--on ./my.isa:nofuse --db 2a --note 2a");
    cli_write("my.isa", "isa my from r32\n");
    run_shard(1, "--on ./my.isa:nofuse --db 1b --note 1b");
    cli_expect_text(cli_expect(0, cli_run("merge", "1a", "2a", "1b")).err,
                    "the description of my:nofuse differs");
    expect_runs("1a; 2a\n1b!\n");
}

Test(shards, merge_keeps_apart_those_that_saw_other_files) {
    run_shard(1, "--on tree --db 1a --note 1a");
    run_shard(2, "--on tree --db 2a --note 2a");
    cli_expect(0, cli_shell("sed -i s/100000/5/ a.lua"));
    run_shard(1, "--on tree --db 1b --note 1b");
    cli_expect_text(cli_expect(0, cli_run("merge", "1a", "2a", "1b")).err, "an input differs");
    expect_runs("1a; 2a\n1b!\n");
}

Test(shards, in_one_database_an_edit_starts_another_run) {
    run_shard(1, "--on tree --note 1a");
    cli_expect(0, cli_shell("cp add.vmc kept; echo '// new' >> add.vmc"));
    run_shard(2, "--on tree --note 2b");
    expect_runs("1a!\n2b!\n");
    run_shard(1, "--on tree --note 1b");
    cli_expect(0, cli_shell("mv kept add.vmc"));
    run_shard(2, "--on tree --note 2a");
    expect_runs("1a; 2a\n2b; 1b\n");
    cr_expect_eq(cli_number_at(cli_export(""), "run/id"), 2);
}
