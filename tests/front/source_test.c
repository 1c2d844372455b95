// Files as people save them, and how an error shows its line.
#include "tests/front/parse.h"
#include "tests/support/cli.h"

#include <glib/gstdio.h>
#include <string.h>

TestSuite(source, .fini = cli_clean_up);

#define EXPECT_MESSAGE(text, wanted)                                                               \
    do {                                                                                           \
        g_autofree char *message = parse_bad(text, sizeof(text) - 1);                              \
        cr_expect_str_eq(message, wanted, "%s", message);                                          \
    } while (0)

Test(source, the_caret_follows_tabs_and_wide_characters) {
    EXPECT_MESSAGE("fn main() {\n\t/* 世é */\tx();\n}", "t.vmc:2:11: error: 'x' is not declared\n"
                                                        "\t/* 世é */\tx();\n"
                                                        "\t         \t^");
}

Test(source, a_mark_and_crlf_change_nothing) {
    EXPECT_MESSAGE(
        "\xef\xbb\xbf"
        "u8 a;\r\n",
        "t.vmc:1:4: error: only an array can be u8 or u16; a scalar is u32\nu8 a;\n   ^");
    g_autoptr(Program) program = parse_good("\xef\xbb\xbf// é\r\nfn main() {\r\n}");
    cr_expect_str_eq(sources_get(program->module.sources, 0)->text, "// é\nfn main() {\n}");
}

Test(source, a_comment_holds_any_bytes_and_shows_none_that_harm_a_terminal) {
    EXPECT_MESSAGE("// \0\xff\n/* \x1b\0\xff */ $", "t.vmc:2:11: error: unexpected '$'\n"
                                                    "/* \ufffd\ufffd\ufffd */ $\n"
                                                    "          ^");
}

Test(source, a_long_line_is_cut_around_the_caret) {
    g_autofree char *text = nest("/*", "é", "*/ $ /*", "é", "*/", 50000);
    g_autofree char *message = parse_bad(text, strlen(text));
    g_auto(GStrv) lines = g_strsplit(message, "\n", 0);
    cr_assert(g_utf8_validate(message, -1, NULL));
    cr_expect_str_eq(lines[0], "t.vmc:1:50006: error: unexpected '$'");
    cr_expect(g_str_has_prefix(lines[1], "...éé") && g_str_has_suffix(lines[1], "éé..."));
    cr_expect_lt(strlen(lines[1]), 200);
    cr_expect_eq(*g_utf8_offset_to_pointer(lines[1], strlen(lines[2]) - 1), '$');
}

static void expect_load_error(const char *path, const char *part) {
    g_autoptr(GError) error = NULL;
    cr_assert_null(vmc_load(path, &error));
    cli_expect_text(error->message, part);
}

Test(source, what_is_no_source_file_is_named) {
    expect_load_error(cli_path("missing.vmc"), "missing.vmc: No such file");
    expect_load_error("tests", "tests is a folder");
    expect_load_error("/dev/zero", "too large: the limit on source, imports included, is 32 MiB");
    EXPECT_MESSAGE("\xff\xfe"
                   "f\0n\0",
                   "t.vmc is UTF-16; save it as UTF-8");
    EXPECT_MESSAGE("\0f\0n", "t.vmc is UTF-16; save it as UTF-8");
}

Test(source, positions_lead_into_imported_files) {
    cr_assert_eq(g_mkdir(cli_path("it's é"), 0700), 0);
    cli_write("it's é/lib.vmc", "\n  fn helper() {}");
    cli_write("main.vmc", "import \"it's é/lib.vmc\";\nfn main() {}");
    g_autoptr(Module) module = vmc_load(cli_path("main.vmc"), NULL);
    cr_assert(module);
    cr_assert_eq(sources_count(module->sources), 2);
    Location helper = sources_locate(module->sources, vmc_program(module)->functions[0]->position);
    cr_expect(g_str_has_suffix(helper.source->name, "it's é/lib.vmc"));
    cr_expect(helper.line == 2 &&
              sources_column(module->sources, vmc_program(module)->functions[0]->position) == 6);
    Location end = sources_locate(module->sources, vmc_program(module)->main->end_position);
    cr_expect(end.source->index == 0 && end.line == 2 &&
              sources_column(module->sources, vmc_program(module)->main->end_position) == 12);
    cr_expect_null(sources_locate(module->sources, 0).source);
}

Test(source, an_import_reports_its_own_mistakes_and_its_absence) {
    cli_write("lib.vmc", "fn f() { g(); }");
    cli_write("main.vmc", "import \"lib.vmc\"; fn main() {}");
    expect_load_error(cli_path("main.vmc"), "lib.vmc:1:10: error: 'g' is not declared");
    cli_write("lib.vmc", "const A = B;");
    expect_load_error(cli_path("main.vmc"), "lib.vmc:1:11: error: 'B' is not declared");
    expect_error("import @\"nowhere.vmc\";", "cannot read nowhere.vmc: No such file");
    expect_error("import @\"tests\";", "tests is a folder");
    expect_error("import @\"Makefile\\0.vmc\";", "not a file's name");
}
