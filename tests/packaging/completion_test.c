#include "tests/support/cli.h"

#include <criterion/criterion.h>

TestSuite(completion, .fini = cli_clean_up);

Test(completion, offers_commands_options_workloads_and_engines) {
    // The line, the part of its last word that bash would replace, and what is offered.
    static const char *const lines[][3] = {
        {"vmduel ex", "ex", "explain export"},
        {"vmduel bench --qu", "--qu", "--quick"},
        {"vmduel bench maze merg", "merg", "merge-sort"},
        {"vmduel bench rea", "rea", "real"},
        {"vmduel explain dukt", "dukt", "duktape"},
        {"vmduel bench --on s8,nat", "s8,nat", "s8,native"},
        {"vmduel run a.vmc --on r32:di", "di", "direct"},
        {"vmduel run a.vmc --on s16:tos:values=b", "b", "borrowed"},
        {"vmduel run a.vmc --on=wi", "wi", "wide"},
        {"vmduel run a.c --o", "--o", "--on"},
        {"vmduel run a.c -- --o", "--o", ""},
        {"vmduel export --format ", "", "json csv markdown latex"},
        {"vmduel compare --format t", "t", "text"},
        {"vmduel compare --metrics time,st", "time,st", "time,steps"},
        {"vmduel isa show wi", "wi", "wide"},
    };
    g_autofree char *script = g_shell_quote(cli_source_path("packaging/completion.bash"));
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        CliResult result = cli_shell(". %s; COMP_LINE='%s'; COMP_POINT=${#COMP_LINE}\n"
                                     "_vmduel vmduel '%s'; printf %%s \"${COMPREPLY[*]}\"",
                                     script, lines[i][0], lines[i][1]);
        cr_expect_str_eq(result.out, lines[i][2]);
    }
}
