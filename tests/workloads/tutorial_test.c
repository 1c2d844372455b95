#include "tests/support/cli.h"

#include <criterion/criterion.h>

TestSuite(tutorial, .fini = cli_clean_up);

Test(tutorial, its_commands_run) {
    CliResult result = cli_follow_page("docs/own-workload.md");
    cr_expect(g_str_has_prefix(result.out, "3\n"), "%s", result.out);
    cli_expect_text(result.out, "runs");
    cli_expect_text(cli_read("runs/runs.html"), "Counts the runs of equal bytes");
}
