#include "tests/support/cli.h"

#include <criterion/criterion.h>

TestSuite(tutorial, .fini = cli_clean_up);

Test(tutorial, its_commands_run) {
    g_autofree char *page = g_shell_quote(cli_source_path("docs/own-workload.md"));
    CliResult result =
        cli_expect(0, cli_shell("sed -n '/^```sh$/,/^```$/{/^```/!p}' %s > steps.sh && "
                                "VMDUEL_DB=$PWD/results.db bash -e steps.sh",
                                page));
    cr_expect(g_str_has_prefix(result.out, "3\n"), "%s", result.out);
    cli_expect_text(result.out, "runs");
    cli_expect_text(cli_read("runs/runs.html"), "Counts the runs of equal bytes");
}
