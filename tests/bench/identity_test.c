// Real runs are labelled and paired by what they measured, however it was spelt.
#include "tests/bench/setting.h"

#define COUNTS " --fail-above 0 --metrics code_bytes,steps"

static void write_program(const char *path, int rounds) {
    g_autofree char *text = g_strdup_printf(
        "fn main() { let s = 1; for (let i = 0; i < %d; i++) s = s * 3 + i; write(s == 1); }\n",
        rounds);
    cli_write(path, text);
}

static void write_files(void) {
    write_program("a/w.vmc", 100);
    write_program("b/w.vmc", 900);
    cli_write("my.isa", "isa lean from r32\n");
}

TestSuite(identity, .init = write_files, .fini = cli_clean_up);

static void bench(const char *arguments) {
    cli_expect(0, cli_shell("vmduel bench %s --seed 1" BRIEFLY, arguments));
}

static json_t *compare(int before, int after) {
    return cli_json(cli_shell("vmduel compare %d %d --format json", before, after).out);
}

Test(identity, labels_are_stored_and_the_baseline_takes_either_name) {
    bench(
        "a/w.vmc --on 'tree:as=walker,./my.isa:nofuse,./my.isa:nofuse' --baseline ./my.isa:nofuse");
    json_t *run = cli_at(cli_export(""), "run");
    cr_expect_str_eq(cli_text_at(run, "engines/0/name"), "walker");
    cr_expect_str_eq(cli_text_at(run, "engines/1/given"), "./my.isa:nofuse");
    cr_expect_str_eq(cli_text_at(run, "baseline"), "lean:nofuse");
    cr_expect_str_eq(cli_text_at(cli_export("--baseline './my.isa:nofuse#2'"), "run/baseline"),
                     "lean:nofuse#2");
    bench("a/w.vmc --on tree,tree:as=walker --baseline walker");
    cr_expect_str_eq(cli_text_at(cli_export(""), "run/baseline"), "walker");
    CliResult slip = cli_run("bench", "a/w.vmc", "--on", "./my.isa", "--baseline", "leen");
    cli_expect_text(cli_expect(2, slip).err, "did you mean 'lean'");
}

Test(identity, namesake_programs_are_not_paired_by_order) {
    bench("a/w.vmc b/w.vmc --on my.isa:nofuse");
    bench("./b/w.vmc a/w.vmc --on ./my.isa:switch:nofuse");
    cli_expect(0, cli_shell("vmduel compare 1 2" COUNTS " && vmduel compare 2 1" COUNTS));

    write_program("b/w.vmc", 450);
    bench("b/w.vmc --on my.isa:nofuse");
    cr_expect_float_eq(cli_number_at(compare(1, 3), "cells/0/steps/ratio/value"), 0.5, 0.01);
    bench("a/w.vmc --on my.isa:nofuse");
    cr_expect_str_eq(cli_text_at(compare(3, 4), "gaps/1"),
                     "No comparison for w (run 3)/default on lean:nofuse: only in run 3.");
}

Test(identity, an_edited_isa_is_followed_by_its_file) {
    bench("a/w.vmc --on my.isa:nofuse");
    cli_write("my.isa", "isa leaner from r32\nremove ROTL\n");
    bench("a/w.vmc --on $PWD/my.isa:nofuse");
    json_t *changes = compare(1, 2);
    cr_expect_str_eq(cli_text_at(changes, "isas/0/summary"), "1 setting changed and 1 row removed");
    cr_expect_str_eq(cli_text_at(changes, "isas/0/lines/1/name"), "ROTL");
    cr_expect_str_eq(cli_text_at(changes, "cells/0/steps/ratio/verdict"), "same");
}
