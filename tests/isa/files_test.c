// Descriptions that start from others, and files as people save them.
#include "compiler/isa/catalog.h"
#include "compiler/isa/isa.h"
#include "tests/support/cli.h"
#include "tests/support/must.h"
#include "vms/generate/vm.h"

TestSuite(files, .fini = cli_clean_up);

static Isa *load_text(const char *name, const char *text) {
    cli_write(name, text);
    return MUST(isa_load, cli_path(name));
}

static void expect_refusal(const char *name, const char *part) {
    g_autoptr(GError) error = NULL;
    cr_assert_null(isa_load(cli_path(name), &error));
    cli_expect_text(error->message, part);
}

// The VM's C holds each row's name, opcodes, layout and effect.
static void expect_same_machine(const Isa *left, const Isa *right) {
    g_autofree char *first = vm_source(left, &(VmOptions){0});
    g_autofree char *second = vm_source(right, &(VmOptions){0});
    cr_expect_str_eq(first, second, "%s differs", right->name);
    cr_expect_str_eq(left->about, right->about);
    cr_expect(left->registers == right->registers && left->longest_mined == right->longest_mined &&
              left->has_accumulator == right->has_accumulator);
}

Test(files, a_description_adds_replaces_and_removes_rows) {
    g_autoptr(Isa) parent = MUST(isa_load, "r32");
    g_autoptr(Isa) isa = load_text("t.isa", "isa my-r32\nfrom r32\nregisters 8\n"
                                            "remove ROTL, ROTR REM\n"
                                            "replace ADD d:reg a:reg  d = d + a\n"
                                            "NOT d:reg a:reg  d = ~a\n");
    cr_expect_str_eq(isa->name, "my-r32");
    cr_expect_eq(isa->row_count, parent->row_count - 2);
    cr_expect(!isa_find_row(isa, "ROTL") && !isa_find_row(isa, "REM"));
    cr_expect_str_eq(isa_find_row(isa, "ADD")->effect_text, "d = d + a");
    cr_expect_eq(isa_find_row(isa, "ADD")->index, isa_find_row(parent, "ADD")->index);
    cr_expect_str_eq(isa->rows[isa->row_count - 1]->name, "NOT");
    cr_expect_eq(isa_find_row(isa, "MOV")->fields[0].bits, 3, "rows follow the final settings");
}

Test(files, a_parent_is_found_beside_its_child) {
    cli_write("base/first.isa", "isa first from s16\nremove ROTL\n");
    cli_write("base/second.isa", "isa second from \"first.isa\"\nremove ROTR\n");
    g_autoptr(Isa) isa = load_text("mine/t.isa", "isa t from \"../base/second.isa\"");
    cr_expect(isa_find_row(isa, "ADD") && !isa_find_row(isa, "ROTL") && !isa_find_row(isa, "ROTR"));
}

Test(files, a_mistake_in_a_parent_is_shown_there) {
    cli_write("parent.isa", "isa parent from s8\n\nNEG ( a -- -b )\n");
    cli_write("t.isa", "isa t from \"parent.isa\"\n");
    expect_refusal("t.isa", "parent.isa:3:13: error: unknown operand 'b'");
}

Test(files, circles_are_refused) {
    cli_write("self.isa", "isa self from \"self.isa\"\n");
    expect_refusal("self.isa",
                   "self.isa:1:15: error: descriptions start from each other in a circle");
    cli_write("a.isa", "isa a from \"b.isa\"\n");
    cli_write("b.isa", "isa b from \"a.isa\"\n");
    expect_refusal("a.isa", "in a circle");
}

Test(files, the_standalone_text_gives_the_same_machine) {
    g_auto(GStrv) names = catalog_names();
    for (char **name = names; *name; name++) {
        g_autofree char *child =
            g_strdup_printf("isa t from %s about \"\\\"Größe\\\" \\\\ \\n\"", *name);
        g_autoptr(Isa) derived = load_text("t.isa", child);
        cr_expect_null(strstr(derived->text, "from "));
        g_autoptr(Isa) again = load_text("again.isa", derived->text);
        expect_same_machine(derived, again);
    }
}

static void expect_same_when_saved(const Isa *clean, const char *name, const char *pattern,
                                   const char *replacement) {
    g_autoptr(GRegex) regex = MUST(g_regex_new, pattern, G_REGEX_RAW, 0);
    g_autofree char *text =
        MUST(g_regex_replace_literal, regex, clean->text, -1, 0, replacement, 0);
    cr_assert_str_neq(text, clean->text);
    g_autoptr(Isa) saved = load_text(name, text);
    expect_same_machine(clean, saved);
    cr_expect(g_utf8_validate(saved->text, -1, NULL), "a run stores the text");
}

Test(files, how_a_file_is_saved_changes_nothing) {
    for (const char *const *name = (const char *[]){"s8", "r16", NULL}; *name; name++) {
        g_autoptr(Isa) clean = MUST(isa_load, *name);
        expect_same_when_saved(clean, "crlf.isa", "\n", "\r\n");
        expect_same_when_saved(clean, "bom.isa", "\\A", "\xef\xbb\xbf");
        expect_same_when_saved(clean, "tabs.isa", "  +", "\t");
        expect_same_when_saved(clean, "unfinished.isa", "\n\\z", "");
        expect_same_when_saved(clean, "blanks.isa", "\n", " \t\n\n  ");
        expect_same_when_saved(clean, "utf-8.isa", "\n", " // Größe → 大小\n");
        expect_same_when_saved(clean, "latin-1.isa", "\n", " // Gr\xf6\xdf\x65\n");
        expect_same_when_saved(clean, "blocks.isa", "\n\n", "\n/* two\nlines */\n");
    }
}

Test(files, a_caret_stays_under_its_token) {
    cli_write("t.isa", "\xef\xbb\xbfisa t from s8\r\nNEG\t/* ß */ ( a -- -b )\r\n");
    expect_refusal("t.isa", "t.isa:2:21: error: unknown operand 'b'\n"
                            "NEG\t/* ß */ ( a -- -b )\n"
                            "   \t                ^");
}

Test(files, what_is_no_description_is_named) {
    cli_expect(0, cli_shell("mkdir folder.isa; printf '\\xff\\xfei\\0s\\0a\\0' > wide.isa"));
    expect_refusal("folder.isa", "is a folder, not a file");
    expect_refusal("wide.isa", "is UTF-16; save it as UTF-8");
    expect_refusal("absent.isa", "No such file");
}

Test(files, odd_paths_and_names_run) {
    static const char path[] = "my ISAs/größe: \"v2\" $(x) 100%.isa";
    cli_write(path, "isa a*/\"b\" from r32\n");
    cli_write("t.vmc", "fn main() { write('o'); write('k'); }");
    g_autofree char *engine = g_strconcat(path, ":nofuse", NULL);
    cr_expect_str_eq(cli_expect(0, cli_run("run", "t.vmc", "--on", engine)).out, "ok");
}
