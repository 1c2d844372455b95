// What a script can say of a C program, and what it cannot reach through one.
#include "tests/support/guest.h"

static void write_files(void) {
    cli_write("secret.h", "#error the secret\n");
    cli_write("secret.c", "int main(void) { return 0; } // the secret\n");
    cli_write("own/a.c", "int main(void) { return 0; }\n");
}

TestSuite(script, .init = write_files, .fini = cli_clean_up);

static CliResult bench(const char *keys) {
    g_autofree char *text = g_strdup_printf("return { %s }\n", keys);
    cli_write("own/w.lua", text);
    return cli_shell("vmduel bench own/w.lua --on ir" BRIEFLY);
}

static void expect_refusal(const char *keys, const char *cause) {
    const char *message = cli_expect(1, bench(keys)).err;
    cli_expect_text(message, cause);
    cr_expect_null(strstr(message, "the secret"), "%s", message);
}

Test(script, it_gives_sources_folders_defines_and_arguments) {
    cli_write("own/src/main.c", "#include <stdio.h>\n#include <twice.h>\n"
                                "int main(int argc, char **argv) {\n"
                                "    __asm__ volatile(\"\" ::: \"memory\");\n"
                                "    printf(\"%s %s %d\", argv[argc - 1], WORD, twice(N));\n}\n");
    cli_write("own/-inc/twice.h", "int twice(int);\n");
    cli_write("own/@lib/@twice.c", "int twice(int n) { return 2 * n; }\n");
    cli_expect(0, bench("program = 'src/main.c', sources = { '@lib/@twice.c' },\n"
                        "include = { '-inc' }, defines = { 'N=4', 'WORD=\"a b\"' },\n"
                        "arguments = { 'x', 7 }, expect = function(_, case) return case.out end,\n"
                        "cases = { a = { out = '7 a b 8' },\n"
                        "  b = { arguments = {}, defines = { 'N=1', 'WORD=\"\"' },\n"
                        "        out = 'program  2' } }"));
    json_t *which = cli_at(cli_export(""), "run/cases/0");
    cr_expect_str_eq(cli_text_at(which, "arguments/1"), "7");
    cli_expect_text(cli_text_at(which, "compiler"), "clang version");
}

Test(script, lists_that_make_no_sense_are_refused) {
    guest_write_wasm("own/a", "(func (export \"_start\"))");
    expect_refusal("program = 'a.c', flags = { '-O0' }", "unknown key 'flags'");
    expect_refusal("program = 'a.c', arguments = 'a'", "'arguments' must be a table");
    expect_refusal("program = 'a.c', defines = { N = 1 }", "'defines' must be a list");
    expect_refusal("program = 'a.c', arguments = { 'a\\0b' }", "no zero byte");
    expect_refusal("program = 'a.c', defines = { '@a.c' }", "a define is NAME or NAME=VALUE");
    expect_refusal("program = 'a.c', defines = { 'A=1\\n' }", "a define is NAME or NAME=VALUE");
    expect_refusal("program = 'a.c', sources = { '--version' }", "--version: No such file");
    expect_refusal("program = 'a.wasm', defines = { 'A' }", "a.wasm is not C");
    expect_refusal("program = 'a.vmc', arguments = { 'a' }", "'arguments' does not apply to VMC");
}

#define OUTSIDE "must lie in the script's own folder"

Test(script, its_program_and_sources_stay_in_its_folder) {
    guest_write_wasm("outside", "(func (export \"_start\"))");
    cli_shell("ln -s ../secret.c own/link.c");
    expect_refusal("program = '../secret.c'", OUTSIDE);
    expect_refusal("program = 'link.c'", OUTSIDE);
    expect_refusal("program = '../outside.wasm'", OUTSIDE);
    expect_refusal("program = 'a.c', sources = { '../secret.c' }", OUTSIDE);
}

Test(script, so_does_all_that_the_compiler_reads) {
    cli_shell("ln -s ../secret.h own/link.h");
    static const char *const ways[][2] = {
        {"#include \"../secret.h\"", OUTSIDE},
        {"#include \"link.h\"", OUTSIDE},
        {"#include <secret.h>", OUTSIDE},
        {"#if __has_include(\"../secret.h\")\n#endif", OUTSIDE},
        {"char text[] = {\n#embed \"../secret.h\"\n};", OUTSIDE},
        {"#pragma pack(__COUNTER__)\n#if __COUNTER__\nchar text[] = {\n#embed "
         "\"../secret.h\"\n};\n#endif",
         OUTSIDE},
        {"__asm__(\".include \\\"../secret.h\\\"\");", "assembly is disabled"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        guest_write_c("own/a.c", ways[i][0]);
        expect_refusal("program = 'a.c', include = { '..' }", ways[i][1]);
    }
    cli_shell("ln -s ../secret.h 'own/b\\c.h'");
    guest_write_c("own/a.c", "#include \"b\\c.h\"");
    expect_refusal("program = 'a.c'", "holds a backslash");
}

Test(script, a_line_table_shows_nothing_from_outside) {
    cli_write("own/a.c", "#line 1 \"../secret.c\"\nint main(int n, char **v) { return n - 1; }\n");
    cli_write("own/w.lua", "return { program = 'a.c' }\n");
    cli_expect_text(cli_expect(0, cli_run("explain", "own/a.c", "--on", "r32:nofuse")).out,
                    "the secret");
    const char *listing = cli_expect(0, cli_run("explain", "own/w.lua", "--on", "r32:nofuse")).out;
    cr_expect_null(strstr(listing, "the secret"));
}
