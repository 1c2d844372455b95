// `bench --sweep`, and the engine options that it varies.
#include "tests/bench/setting.h"

TestSuite(sweep, .fini = cli_clean_up);

Test(sweep, registers_are_as_if_the_description_said_so) {
    cli_write("four.isa", "isa r16 from r16\nregisters 4\n");
    cli_expect(0, cli_shell("set -e; mkdir 'a \"b\\'; vmduel isa source r16 > 'a \"b\\/r.isa'\n"
                            "vmduel isa show four.isa:nofuse > said\n"
                            "vmduel isa show r16:registers=4:nofuse | cmp said\n"
                            "vmduel isa show 'a \"b\\/r.isa:registers=4:nofuse' | cmp said\n"
                            "! vmduel isa show r16:nofuse | cmp -s said"));
}

Test(sweep, fuse_keeps_the_best_rows) {
    cli_expect(0, cli_shell("set -e; vmduel isa mine s16 > all\n"
                            "vmduel isa mine s16:fuse=3 | cmp <(head -3 all)\n"
                            "vmduel isa mine s16:fuse=9999 | cmp all\n"
                            "vmduel isa mine s16:fuse=0 | cmp /dev/null"));
}

Test(sweep, each_engine_has_a_curve_in_the_tables_and_the_exports) {
    setting_write_workloads();
    cli_write("mine.isa", "isa own from s16\n");
    const char *out = cli_expect(0, cli_shell("vmduel bench a.lua --counts --sweep fuse=999,0 "
                                              "--on 'r32, mine.isa:as=x' --baseline x/fuse=0"))
                          .out;
    cli_expect_text(out, "as fuse varies, x/fuse=0 = 1\n");
    cr_expect(
        g_regex_match_simple("^x +0 +1.000 +\\S+ +1.000 +█{16}\nx +999 .* 0\\.\\d+ +█{1,15}[^█]",
                             out, G_REGEX_MULTILINE, 0),
        "%s", out);

    json_t *document = cli_export("");
    cr_expect_str_eq(cli_text_at(document, "run/sweep/option"), "fuse");
    cr_expect_str_eq(cli_text_at(document, "run/sweep/curves/0/label"), "r32");
    cr_expect_str_eq(cli_text_at(document, "run/engines/3/given"),
                     "mine.isa:fuse=999:as=x/fuse=999");
    const json_t *point = cli_at(document, "run/sweep/curves/1/points/1");
    cr_expect_eq(cli_number_at(point, "value"), 999);
    cr_expect_float_eq(cli_number_at(point, "steps/value"),
                       cli_number_at(document, "results/3/steps") /
                           cli_number_at(document, "results/2/steps"),
                       1e-9);
    cr_expect_str_eq(cli_shell("vmduel export --format csv | sed 's/.*,//' | xargs").out,
                     "fuse 0 999 0 999\n");
    cli_expect_text(cli_shell("vmduel export --format markdown").out, "as fuse varies");
}

Test(sweep, mistakes_are_named_and_store_nothing) {
    static const char *const cases[][2] = {
        {"--sweep level=1,2", "where OPTION is fuse or registers"},
        {"--sweep fuse", "OPTION=A,B,..."},
        {"--sweep fuse=1", "from 2 to 64 values"},
        {"--sweep fuse=1,-2", "whole numbers from 0 to 2147483647, not '-2'"},
        {"--sweep fuse=1,,2", "an empty value in '1,,2'"},
        {"--sweep fuse=1,2 --sweep registers=4,8", "a run has one --sweep"},
        {"--sweep fuse=0,1 --on jvm", "jvm says 'mined 0', so it takes no 'fuse=1'"},
        {"--sweep fuse=1,01", "the value 1 twice"},
        {"--sweep fuse=1,2 --on r32:nofuse", "asks for both 'nofuse' and 'fuse=1'"},
        {"--sweep fuse=1,2 --on native", "native has no choice of fusion"},
        {"--sweep registers=4,8", "s8 is a stack machine, so it takes no 'registers=4'"},
        {"--on r16:registers=many", "'registers=many' needs a whole number"},
        {"--on r16:registers=3", "r16 cannot take 'registers=3': the number of registers must be"},
        {"--on r16:registers=256", "'registers 256' does not suit the inherited rows"},
    };
    setting_write_workloads();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        CliResult result = cli_shell("vmduel bench a.lua %s", cases[i][0]);
        cr_expect_neq(result.status, 0);
        cli_expect_text(result.err, cases[i][1]);
    }
    cr_expect_str_eq(cli_shell("sqlite3 vmduel.db 'SELECT count(*) FROM runs'").out, "0\n");
}
