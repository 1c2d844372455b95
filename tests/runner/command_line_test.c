#include "runner/cli/format.h"
#include "runner/version.h"
#include "support/suggest.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>

TestSuite(command_line, .fini = cli_clean_up);

static void expect_taken(char *actual, const char *expected) {
    cr_expect_str_eq(actual, expected);
    g_free(actual);
}

Test(command_line, near_names_are_suggested_and_far_ones_are_not) {
    const char *const names[] = {"bench", "breakeven", "r32", NULL};
    expect_taken(suggest_hint("bnech", names), "; did you mean 'bench'?");
    expect_taken(suggest_hint("R32", names), "; did you mean 'r32'?");
    expect_taken(suggest_hint("break", names), "; did you mean 'breakeven'?");
    expect_taken(suggest_hint("zebra", names), "");
}

Test(command_line, numbers_read_well) {
    expect_taken(format_count(999), "999");
    expect_taken(format_count(1234567), "1,234,567");
    expect_taken(format_duration(12), "12.0 ns");
    expect_taken(format_duration(999700), "1.00 ms");
    expect_taken(format_duration(123e9), "123 s");
}

Test(command_line, sizes_take_suffixes) {
    uint64_t size = 0;
    cr_expect(parse_size("", "64k", &size, NULL) && size == 65536);
    cr_expect(parse_size("", "4GiB", &size, NULL) && size == (uint64_t)1 << 32);
    cr_expect(parse_size("", "99999999999999999G", &size, NULL) && size == UINT64_MAX);
    cr_expect_not(parse_size("", "-1", &size, NULL) || parse_size("", "1.5M", &size, NULL));
}

Test(command_line, every_command_has_help_with_examples) {
    const char *listed =
        cli_shell("vmduel --help | sed -n '/^Commands:/,/^$/s/^  \\([a-z]*\\).*/\\1/p'").out;
    g_auto(GStrv) commands = g_strsplit(listed, "\n", -1);
    cr_assert_gt(g_strv_length(commands), 8);
    for (char **command = commands; **command; command++)
        cli_expect_text(cli_expect(0, cli_run(*command, "--help")).out, "Examples:\n  vmduel ");
    cli_expect_text(cli_expect(0, cli_run("help", "run")).out, "--memory SIZE");
    cli_expect_text(cli_expect(0, cli_run("--version")).out, "vmduel " VMDUEL_VERSION);
}

Test(command_line, wrong_usage_is_named_and_leaves_no_run) {
    static const char *const mistakes[][2] = {
        {"", "Usage:"},
        {"bnech", "did you mean 'bench'?"},
        {"bench --trails 3", "did you mean '--trials'?"},
        {"bench mase", "did you mean 'maze'?"},
        {"bench sieve --quick --on nativ", "did you mean 'native'?"},
        {"bench --trials 0", "--trials takes a whole number from 1"},
        {"bench --pause 1,5", "such as 2.5"},
        {"bench --shard 0/3", "I from 1 to N"},
        {"bench --on tree,", "separated by commas"},
        {"bench --on tree --baseline native", "not among the engines"},
        {"bench sieve --on tree --input /dev/null", "make their own"},
        {"run", "run needs PROG.vmc"},
        {"run a.vmc b.vmc", "unexpected argument 'b.vmc'"},
        {"run a.vmc --on", "--on"},
        {"run a.vmc --memory 5G", "more than 4G"},
        {"export --format xml", "json, csv, markdown or latex"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        CliResult result = cli_expect(2, cli_shell("vmduel %s", mistakes[i][0]));
        cli_expect_text(result.err, mistakes[i][1]);
        cr_expect_str_empty(result.out);
    }
    cli_expect_text(cli_expect(1, cli_run("export")).err, "holds no runs");
}

Test(command_line, colour_is_for_terminals_only) {
    cr_expect_null(strchr(cli_run("doctor").out, '\033'));
    const char *on_terminal = "TERM=xterm script -qec 'vmduel doctor' /dev/null";
    cr_expect_not_null(strchr(cli_shell("NO_COLOR= %s", on_terminal).out, '\033'));
    cr_expect_null(strchr(cli_shell("NO_COLOR=1 %s", on_terminal).out, '\033'));
}

Test(command_line, output_that_cannot_be_written_is_an_error) {
    cli_expect_text(cli_expect(1, cli_shell("vmduel --help > /dev/full")).err, "No space left");
}
