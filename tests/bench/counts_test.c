// `bench --counts`.
#include "tests/bench/setting.h"

TestSuite(counts, .fini = cli_clean_up);

Test(counts, they_are_those_of_a_timed_run_and_nothing_speaks_of_time) {
    setting_write_workloads();
    cli_expect(0, cli_shell("vmduel bench a.lua b.lua --on s8,r32" BRIEFLY));
    const char *out = cli_expect(0, cli_shell("vmduel bench a.lua b.lua --on s8,r32 --counts")).out;
    cli_expect_text(out, "r32 takes the fewest steps: 0.");
    cli_expect_text(out, "Nothing was timed");
    cr_expect_not(g_regex_match_simple("\\b(time|fast|faster|noise)\\b", out, G_REGEX_CASELESS, 0),
                  "%s", out);

    json_t *timed = cli_export("1"), *counted = cli_export("2 --full");
    setting_expect_all_ok(counted, 4);
    FOR_EACH (result, cli_at(counted, "results")) {
        const json_t *other = json_array_get(cli_at(timed, "results"), result_index);
        static const char *const same[] = {"steps", "code_bytes", "opcodes", "modelled_misses"};
        static const char *const absent[] = {"time", "time_ns", "compile_ns", "ratio", "counters"};
        for (size_t i = 0; i < G_N_ELEMENTS(same); i++)
            cr_expect(json_equal(cli_at(result, same[i]), cli_at(other, same[i])), "%s", same[i]);
        for (size_t i = 0; i < G_N_ELEMENTS(absent); i++)
            cr_expect(json_is_null(cli_at(result, absent[i])), "%s", absent[i]);
    }
    cr_expect(json_is_null(cli_at(counted, "run/hosts/0/cpu")));
    cr_expect_eq(json_array_size(cli_at(counted, "run/doubts")), 0);
    cr_expect_str_eq(cli_text_at(counted, "run/summary/1/missing/time"), "not timed");
    cr_expect_null(strstr(cli_expect(0, cli_shell("vmduel export --format markdown")).out, "95%"));
    cli_expect(0, cli_shell("vmduel export --format csv | head -1 > a; "
                            "vmduel export 1 --format csv | head -1 | grep -qFf a"));

    out = cli_expect(0, cli_run("compare", "1", "2")).out;
    cli_expect_text(out, "In steps, 0 of 4 cells changed.");
    cli_expect_text(out, "not timed in run 2");
    cli_expect(0, cli_run("compare", "1", "2", "--metrics", "steps", "--fail-above", "0"));
    cli_expect(1, cli_run("compare", "1", "2", "--fail-above", "50"));
    out = cli_expect(0, cli_run("compare", "2", "2", "--fail-above", "0")).out;
    cr_expect_null(strstr(out, "time"), "%s", out);
    cli_expect_text(cli_expect(1, cli_run("export", "--samples")).err, "it has no samples");
}

Test(counts, a_wrong_output_or_a_trap_fails_only_its_cell) {
    setting_write_workloads();
    cli_write("trap.vmc", "u32 zero[2]; fn main() { zero[1] = 1; write(1 / load32(zero)); }");
    CliResult result = cli_expect(1, cli_shell("sed -i 's/3 \\* case/4 * case/' b.lua\n"
                                               "vmduel bench a.lua b.lua trap.vmc --counts"));
    cli_expect_text(result.out, "FAILED: wrong output");
    cli_expect_text(result.out, "FAILED: trap: division by zero");
    cli_expect_text(result.out, "(1 of 3)");
    cr_expect(json_is_true(cli_at(cli_export(""), "run/complete")));
}

Test(counts, shards_join_and_an_interrupted_run_resumes) {
    setting_write_workloads();
    cli_expect(0, cli_shell("set -e; for i in 1 2; do\n"
                            "  vmduel bench a.lua b.lua --counts --shard $i/2 --db $i.db; done\n"
                            "sqlite3 2.db \"UPDATE hosts SET finished = NULL, owner = NULL;\n"
                            "               DELETE FROM cells WHERE engine_id > 1\"\n"
                            "vmduel bench --resume --db 2.db; vmduel merge 1.db 2.db"));
    setting_expect_all_ok(cli_export(""), 8);
}

Test(counts, what_only_timing_needs_is_refused) {
    cli_expect_text(cli_expect(2, cli_run("bench", "--counts", "--trials", "3")).err,
                    "--counts times nothing, so it takes no --trials");
    cli_expect_text(cli_expect(2, cli_run("bench", "--counts", "--on", "r32,native")).err,
                    "native is no ISA");
}
