// `vmduel isa`, and the shipped descriptions under it.
#include "compiler/isa/catalog.h"
#include "compiler/isa/isa.h"
#include "tests/support/cli.h"
#include "tests/support/must.h"

TestSuite(command, .fini = cli_clean_up);

static void expect_line(const char *text, const char *pattern) {
    cr_expect(g_regex_match_simple(pattern, text, G_REGEX_MULTILINE, 0), "no %s in:\n%s", pattern,
              text);
}

Test(command, list_names_every_machine) {
    const char *out = cli_expect(0, cli_run("isa", "list")).out;
    static const char *const names[] = {"s8",      "s16",    "r16", "r32",  "r24",     "r16-two",
                                        "r32-lua", "s8-var", "a8",  "wide", "s8-study"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(Isa) isa = MUST(isa_load, names[i]);
        g_autofree char *line =
            g_strdup_printf("^%s +%u +%u +\\Q%s\\E$", names[i], isa->row_count,
                            (1U << isa->opcode_bits) - isa->opcodes_used, isa->about);
        expect_line(out, line);
    }
}

Test(command, show_gives_encodings_effects_and_opcodes) {
    const char *out = cli_expect(0, cli_run("isa", "show", "r16:nofuse")).out;
    expect_line(out, "^ +\\d+-\\d+ +LOAD_FRAME +d:reg s:slot8 +opcode:5 d:3 s:8 +d = s$");
    expect_line(out, "^Of 128 opcodes, \\d+ are used by the description, 0 by mined rows");
    out = cli_expect(0, cli_run("isa", "show", "r16")).out;
    expect_line(out, "^ +\\d+ +\\w+ \\* ");
    expect_line(out, "and 0 are free\\.$");
}

Test(command, source_stands_alone) {
    cli_expect(0, cli_shell("vmduel isa source r16 | cmp - '%s'", cli_source_path("vms/r16.isa")));
    cli_expect(0, cli_shell("vmduel isa source s8-study > t.isa && ! grep '^from' t.isa && "
                            "cmp <(vmduel isa show t.isa) <(vmduel isa show s8-study)"));
}

Test(command, emit_gives_c_that_compiles_on_its_own) {
    cli_expect(0, cli_shell("vmduel isa emit s8:goto:nofuse:guard > vm.c && "
                            "gcc -fsyntax-only -Wall -Wextra -Werror vm.c"));
    cli_expect_text(cli_read("vm.c"), "skeleton/goto.h");
    cli_expect_text(cli_read("vm.c"), "#define GUEST_GUARD 1");
    cli_expect_text(cli_read("vm.c"), "// ( a b -- a b a ).");
}

Test(command, mine_prints_rows_or_says_why_not) {
    expect_line(cli_expect(0, cli_run("isa", "mine", "r16")).out, "\\Afused \\d \\w+ .*// saves ");
    CliResult result = cli_expect(0, cli_run("isa", "mine", "r16-study"));
    cr_expect_str_eq(result.out, "");
    cli_expect_text(result.err, "r16-study takes no mined rows");
}

Test(command, build_leaves_nothing_for_later) {
    cli_write("t.vmc", "fn main() { write('k'); }");
    CliResult result = cli_expect(0, cli_shell("export VMDUEL_CACHE=$PWD/cache\n"
                                               "vmduel isa build s8:nofuse:guard:goto && "
                                               "ls -R cache > before && "
                                               "vmduel run t.vmc --on s8:nofuse:guard:goto && "
                                               "ls -R cache | cmp - before"));
    cr_expect_str_eq(result.out, "k");
}

Test(command, check_lists_the_rows_that_were_never_chosen) {
    cli_write("t.isa", "isa t from s8\nODD ( a -- a * 12345 ^ 999 )\n");
    const char *out = cli_expect(0, cli_run("isa", "check", "t.isa:nofuse")).out;
    expect_line(out, "^never chosen.* ODD$");
    cr_expect_null(strstr(out, " ADD"));
}

Test(command, check_says_what_is_missing_or_wrong) {
    cli_write("near.isa", "isa near from s16\nremove DROP\n");
    cli_expect_text(cli_expect(1, cli_run("isa", "check", "near.isa")).err,
                    "no way to drop a value");
    cli_write("slip.isa", "isa slip from s16\nNEG ( a -- -b )\n");
    cr_expect_str_eq(cli_expect(1, cli_run("isa", "check", "slip.isa")).err,
                     "slip.isa:2:13: error: unknown operand 'b'\nNEG ( a -- -b )\n            ^\n");
}

Test(command, wrong_usage) {
    cli_expect(2, cli_run("isa"));
    cli_expect_text(cli_expect(2, cli_run("isa", "shwo", "s8")).err, "'show'");
    cli_expect_text(cli_expect(2, cli_run("isa", "show")).err, "takes an ISA's name or path");
    cli_expect_text(cli_expect(2, cli_run("isa", "list", "s8")).err, "takes no operand");
    cli_expect_text(cli_expect(2, cli_run("isa", "show", "tree")).err, "tree is no ISA");
    cli_expect_text(cli_expect(2, cli_run("isa", "source", "jit")).err, "so it has no ISA");
}

Test(command, every_shipped_description_is_short_and_passes_check) {
    g_auto(GStrv) names = catalog_names();
    for (char **name = names; *name; name++) {
        g_autofree char *path = catalog_path(*name);
        cli_expect(0, cli_shell("test $(wc -l < '%s') -le 200", path));
        const char *out = cli_expect(0, cli_shell("vmduel isa check %s:nofuse", *name)).out;
        expect_line(out, "^core .* is complete");
        expect_line(out, "^handlers +all \\d+ do what their effects say");
        expect_line(out, "^conformance +(all )?\\d\\d programs agree with tree");
    }
}

Test(command, the_tutorial_runs) {
    const char *out = cli_follow_page("docs/tutorial-isa.md").out;
    expect_line(out, "XORMUL r\\d+, r\\d+, r\\d+, r\\d+");
    cli_expect_text(out, "no way to build a constant above 15");
    cli_expect_text(out, "tiny is complete");
    cli_expect_text(cli_read("isa/tiny.html"), "XORMUL");
    cli_expect_text(out, "frames of 74 slots");
    cli_expect_text(cli_read("isa/real.html"), "jset32.k");
}
