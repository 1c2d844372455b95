// Who is blamed when outputs differ, or when the reference engine fails.
#include "tests/bench/setting.h"

// A bytecode frame is much smaller than one of the tree engine's.
static void write_deep(void) {
    cli_write("deep.vmc", "fn sum(n) { return n ? (sum(n - 1) ^ 5) + n : 0; }\n"
                          "fn main() { write(sum(1500000)); }\n");
}

TestSuite(judge, .init = write_deep, .fini = cli_clean_up, .timeout = 600);

Test(judge, a_program_too_deep_for_the_reference_is_measured) {
    CliResult bench = cli_expect(0, cli_shell("vmduel bench deep.vmc --on r32,s16" BRIEFLY));
    cli_expect_text(bench.err, "the reference engine, tree, cannot finish (trap: stack overflow)");
    setting_expect_all_ok(cli_export(""), 2);
    cr_expect_str_eq(cli_text_at(cli_export(""), "run/cases/0/checked_against"), "r32");
}

Test(judge, only_the_engine_that_overflows_fails) {
    cli_expect(1, cli_shell("vmduel bench deep.vmc --on tree,r32" BRIEFLY));
    json_t *document = cli_export("");
    cr_expect_str_eq(cli_text_at(document, "results/0/status"), "trap: stack overflow");
    cr_expect_str_eq(cli_text_at(document, "results/1/status"), "ok");
}

Test(judge, an_expectation_of_another_input_is_the_scripts_fault) {
    cli_write("echo.vmc", "fn main() { write(read()); }");
    cli_write("drift.lua", "local last = 'a'\n"
                           "return { program = 'echo.vmc',\n"
                           "  input = function() last = 'b' return last end,\n"
                           "  expect = function() return last end }");
    cli_expect_text(cli_expect(1, cli_shell("vmduel bench drift.lua --on r32" BRIEFLY)).err,
                    "the program or its script is at fault, not the engine");
}

Test(judge, without_a_reference_a_difference_blames_neither_side) {
    cli_write("deep.lua", "return { program = 'deep.vmc', expect = function() return '' end }");
    cli_expect_text(cli_expect(1, cli_shell("vmduel bench deep.lua --on r32" BRIEFLY)).err,
                    "either may be at fault");
}

// Leaves the run as an interruption does that comes just after the first engine was checked.
static void forget_all_but_the_first_check(void) {
    cli_expect(0, cli_shell("sqlite3 vmduel.db 'DELETE FROM trials;"
                            " UPDATE hosts SET finished = NULL;"
                            " UPDATE cells SET status = \"incomplete\";"
                            " UPDATE cells SET executions = NULL, output_hash = NULL"
                            " WHERE engine_id > 0'"));
}

Test(judge, the_stand_in_is_the_same_engine_after_a_resume) {
    cli_expect(0, cli_shell("vmduel bench deep.vmc --on r32,s16" BRIEFLY));
    forget_all_but_the_first_check();
    CliResult resumed = cli_expect(0, cli_run("bench", "--resume"));
    cli_expect_text(resumed.err, "checked only against that of r32");
    setting_expect_all_ok(cli_export(""), 2);
    cr_expect_str_eq(cli_text_at(cli_export(""), "run/cases/0/checked_against"), "r32");
}
