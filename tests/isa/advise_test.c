// `vmduel isa advise`, held against what `bench --counts` then finds.
#include "tests/support/guest.h"

#include <stdlib.h>

TestSuite(advise, .fini = cli_clean_up);

static const char ROOT[] =
    "volatile double x = 2; int main(void) { return __builtin_sqrt(x) < 1; }\n";

typedef struct {
    double steps, bytes;
} Saving;

static double number_in(const GMatchInfo *match, int group) {
    g_autofree char *text = g_match_info_fetch(match, group);
    g_autoptr(GString) digits = g_string_new(text);
    g_string_replace(digits, ",", "", 0);
    g_string_replace(digits, "costs ", "-", 0);
    return strtod(digits->str, NULL);
}

static GMatchInfo *find(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    GMatchInfo *match = NULL;
    cr_assert(g_regex_match(regex, text, 0, &match), "no %s in:\n%s", pattern, text);
    return match;
}

static void expect_match(const char *pattern, const char *text) {
    g_match_info_free(find(pattern, text));
}

// `parent` is as `from` takes it.
static Saving follow(const char *engine, const char *parent, const char *edit,
                     const char *programs) {
    g_autofree char *text = g_strdup_printf("isa edited from %s\n%s\n", parent, edit);
    cli_write("edited.isa", text);
    cli_expect(0, cli_shell("vmduel bench --counts --quick %s --on %s,edited.isa%s", programs,
                            engine, strchrnul(engine, ':')));
    json_t *run = cli_export("");
    return (Saving){cli_number_at(run, "results/0/steps") - cli_number_at(run, "results/1/steps"),
                    cli_number_at(run, "results/0/code_bytes") -
                        cli_number_at(run, "results/1/code_bytes")};
}

static const char *expect_promise_kept(const char *engine, const char *parent,
                                       const char *program) {
    const char *out = cli_expect(0, cli_shell("vmduel isa advise %s %s", engine, program)).out;
    g_autoptr(GMatchInfo) first = find("^// Saves ([\\d,]+) steps .* and (.*) bytes?\\. .*\n"
                                       "((remove .*\n)?fused .*)",
                                       out);
    g_autofree char *edit = g_match_info_fetch(first, 3);
    Saving promised = {number_in(first, 1), number_in(first, 2)};
    Saving saved = follow(engine, parent, edit, program);
    cr_expect_gt(promised.steps, 0);
    cr_expect_float_eq(saved.steps, promised.steps, promised.steps / 10, "%s", edit);
    cr_expect_float_eq(saved.bytes, promised.bytes, ABS(promised.bytes) / 10, "%s", edit);
    return out;
}

Test(advise, the_first_row_saves_what_it_promised_though_mined_rows_give_way) {
    expect_match("^// Saves .* from mined rows\\.$", expect_promise_kept("r16", "r16", "maze"));
}

Test(advise, so_it_does_on_a_stack_machine_and_a_program_in_c) {
    cli_write("sum.c", "volatile double sum;\n"
                       "int main(void) { for (int i = 0; i < 5000; i++) sum += i * 0.3; }\n");
    expect_promise_kept("s16:nofuse", "s16", "sum.c");
}

Test(advise, so_it_does_on_a_model_with_a_prefix_and_a_pool) {
    expect_match("^Other rows need: EXTENDED_ARG$",
                 expect_promise_kept("cpython", "cpython", "maze"));
}

Test(advise, every_shipped_machine_that_mines_nothing_gets_a_row) {
    CliResult result = cli_expect(
        0, cli_shell("set -e; for isa in $(vmduel isa list | awk 'NR > 1 { print $1 }'); do\n"
                     "  vmduel isa source $isa | grep -q '^mined 0' || continue\n"
                     "  vmduel isa advise $isa sieve | sed -n 5p | grep -q '^// Saves'\n"
                     "  echo $isa\n"
                     "done"));
    cli_expect_text(result.out, "ignition\n");
    cr_expect_null(strstr(result.err, "warning"), "%s", result.err);
}

Test(advise, a_full_machine_is_told_what_to_remove) {
    cli_expect(0,
               cli_shell("{ echo 'isa full from r16 mined 0'; vmduel isa mine r16; } > full.isa"));
    expect_match("too few are left, so other rows go\\.\nremove \\w+",
                 expect_promise_kept("full.isa", "\"full.isa\"", "sieve"));
}

Test(advise, a_machine_with_no_row_to_spare_is_told_so) {
    cli_write("tight.isa", "isa tight family stack unit 8 opcode 4\n"
                           "PUSH    + k:u32    ( -- k )\n"
                           "GET     s:slot6    ( -- s )\n"
                           "SET     + s:slot6  ( a -- ) s = a\n"
                           "DROP               ( a -- )\n"
                           "BINARY  + o:op8    ( a b -- o(a, b) )\n"
                           "UNARY   + p:op8    ( a -- p(a) )\n"
                           "STORE   + q:op8    ( a b -- ) q(a, b)\n"
                           "READ               ( -- read() )\n"
                           "WRITE              ( a -- ) write(a)\n"
                           "JUMP    + j:rel32  goto j\n"
                           "BRANCH  + j:rel32  ( a -- ) if (a) goto j\n"
                           "CALL    + j:rel32  call(j)\n"
                           "RETURN             ( a -- ) return a\n");
    const char *out = cli_expect(0, cli_run("isa", "advise", "tight.isa", "sieve")).out;
    cli_expect_text(out, "takes 16 of 16 opcodes");
    cli_expect_text(out, "too few rows can go. It needs a wider opcode.\nfused ");
    cr_expect_null(strstr(out, "Saves"), "%s", out);
}

Test(advise, removing_a_row_costs_what_it_says) {
    cli_write("t.vmc",
              "fn main() { for (let c = read(); c < 256; c = read()) write(rotl(c, 3)); }");
    cli_write("in", "0123456789");
    const char *out = cli_expect(0, cli_shell("vmduel isa advise r32:nofuse t.vmc --input in")).out;
    g_autoptr(GMatchInfo) line = find("^ROTLI +1 +(\\S+) +\\S+% +(\\S+)$", out);
    Saving saved = follow("r32:nofuse", "r32", "remove ROTLI", "t.vmc --input in");
    cr_expect_lt(saved.steps, 0);
    cr_expect_eq(number_in(line, 1), -saved.steps);
    cr_expect_eq(number_in(line, 2), -saved.bytes);
    expect_match("^These programs lose nothing without: .*\\bMULI\\b", out);
    expect_match("^The core needs: .*\\bWRITE\\b", out);
}

Test(advise, a_row_that_a_program_cannot_do_without_is_named) {
    cli_write("root.c", ROOT);
    expect_match("^root/default needs: .*\\bOP1\\b",
                 cli_expect(0, cli_run("isa", "advise", "r32:nofuse", "root.c")).out);
}

Test(advise, a_program_beyond_the_isa_is_left_out_if_others_remain) {
    cli_write("root.c", ROOT);
    static const char cause[] = "cannot advise on root/default: the ISA jvm cannot run";
    cli_expect_text(cli_expect(1, cli_run("isa", "advise", "jvm", "root.c")).err, cause);
    CliResult result = cli_expect(0, cli_run("isa", "advise", "jvm", "root.c", "sieve"));
    cli_expect_text(result.err, cause);
    cli_expect_text(result.out, "On sieve/small, jvm takes");
}

Test(advise, mistakes_are_named) {
    cli_write("cat.vmc", "fn main() { write(1 / read()); }");
    cli_expect_text(cli_expect(1, cli_run("isa", "advise", "r16", "cat.vmc")).err, "--input FILE");
    cli_expect_text(cli_expect(1, cli_shell("head -c1 /dev/zero > in\n"
                                            "vmduel isa advise r16 cat.vmc --input in"))
                        .err,
                    "cannot advise on cat/default: it ends with 'division by zero'");
    cli_expect_text(cli_expect(2, cli_run("isa", "advise", "jit", "maze")).err, "jit is no ISA");
    cli_expect_text(cli_expect(2, cli_run("isa", "advise", "r16", "mase")).err, "'maze'");
    cli_expect_text(cli_expect(2, cli_run("isa", "show", "r16", "maze")).err, "unexpected 'maze'");
}
