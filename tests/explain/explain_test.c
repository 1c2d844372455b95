#include "tests/support/cli.h"

#include <criterion/criterion.h>
#include <stdbool.h>
#include <stdint.h>

static void write_programs(void) {
    cli_write("sum.vmc", "u32 a[100];\n"
                         "fn total(n) {\n"
                         "    let sum = 0;\n"
                         "    for (let i = 0; i < n; i++)\n"
                         "        sum += a[i] * 37;\n"
                         "    return sum;\n"
                         "}\n"
                         "fn main() { write(total(read())); }\n");
    cli_write("input", "A");
}

TestSuite(explain, .init = write_programs, .fini = cli_clean_up);

#define explain(...) cli_expect(0, cli_run("explain", __VA_ARGS__)).out

static bool matches(const char *text, const char *pattern) {
    return g_regex_match_simple(pattern, text, G_REGEX_MULTILINE, 0);
}

static void expect_match(const char *text, const char *pattern) {
    cr_expect(matches(text, pattern), "nothing matches %s in:\n%s", pattern, text);
}

// The sum of one column of the table that starts with `heading`; columns count from the right.
static uint64_t sum_column(const char *text, const char *heading, unsigned from_right) {
    const char *table = strstr(text, heading);
    cr_assert_not_null(table, "no %s in:\n%s", heading, text);
    g_auto(GStrv) lines = g_strsplit(table, "\n", -1);
    uint64_t sum = 0;
    for (char **line = lines + 2; **line; line++) {
        g_auto(GStrv) cells = g_regex_split_simple(" +", *line, 0, 0);
        g_autoptr(GString) cell = g_string_new(cells[g_strv_length(cells) - 1 - from_right]);
        g_string_replace(cell, ",", "", 0);
        sum += g_ascii_strtoull(cell->str, NULL, 10);
    }
    return sum;
}

Test(explain, lists_address_encoding_instruction_meaning_and_source) {
    const char *out = explain("sum.vmc", "--on", "r32:nofuse");
    expect_match(out, "^ +1  (.. ){3}..  READ r(\\d+) +r\\2 = read\\(\\) +8  fn main");
    expect_match(out, "^ +> \\d+ .* 5  sum \\+= a\\[i\\] \\* 37;$");
    expect_match(out, "^code bytes +\\d+$");
    cr_expect_not(matches(out, "executions"));
}

Test(explain, totals_agree_with_the_counts_of_run) {
    const char *out = explain("sum.vmc", "--on", "r32:nofuse:O0", "--analyze", "--input", "input");
    cli_expect(0, cli_shell("vmduel run sum.vmc --on r32:nofuse:O0 --stats stats.json < input"));
    json_t *stats = cli_json(cli_read("stats.json"));
    uint64_t steps = json_integer_value(json_object_get(stats, "steps"));
    cr_expect_gt(steps, 65 * 4);
    cr_expect_eq(sum_column(out, "by opcode", 3), steps);
    cr_expect_eq(sum_column(out, "by function", 3), steps);
    cr_expect_eq(sum_column(out, "by opcode", 1), sum_column(out, "by function", 1));
    expect_match(out, "r\\d+ \\* 37 +65 +\\d+ +\\d+ ");
    expect_match(out, "executions +ittage model +btb model +time");
    expect_match(out, "^build +[\\d.]+ .?s$");
    expect_match(out, "^loads +65$");
}

Test(explain, shares_of_time_point_at_the_loop) {
    cli_write("spin.vmc",
              "fn spin(x) { for (let i = 0; i < 1000000; i++) x = x * x + i; return x; }\n"
              "fn main() { write(spin(3)); }");
    expect_match(explain("spin.vmc", "--on", "r32:nofuse:O0", "--analyze"),
                 "^spin .* (9\\d|100)\\.\\d%$");
}

Test(explain, engines_stand_side_by_side_by_source_line) {
    const char *out = explain("sum.vmc", "--on", "s16:nofuse,r32:nofuse");
    expect_match(out, "^address +s16:nofuse +address +r32:nofuse +line +source$");
    expect_match(out, "^ +\\d+  READ +\\d+  READ r\\d+ +8  fn main");
    expect_match(out, "^code bytes +\\d+ +\\d+$");
}

Test(explain, a_function_that_one_level_inlines_is_listed_for_the_other) {
    const char *out = explain("sum.vmc", "--on", "r32:nofuse,r32:nofuse:O0", "--function", "total");
    expect_match(out, "^fn total$");
    cr_expect_not(matches(out, "^fn main$"));
    CliResult result = cli_run("explain", "sum.vmc", "--on", "r32:nofuse", "--function", "total");
    cli_expect_text(cli_expect(0, result).err, "inlined");
}

Test(explain, shows_the_ir_after_any_pass) {
    const char *built = explain("sum.vmc", "--on", "r32:nofuse", "--ir", "--after", "build");
    cli_expect_text(built, "// after build");
    cli_expect_text(built, "call total");
    const char *final = explain("sum.vmc", "--on", "r32:nofuse", "--ir");
    expect_match(final, "= mul v\\d+, 37$");
    cr_expect_not(matches(final, "call total"));
}

Test(explain, a_trap_is_reported_after_the_profile) {
    cli_write("trap.vmc", "fn main() { write(1); write(load8(0xfffffff0)); }");
    CliResult result =
        cli_expect(3, cli_run("explain", "trap.vmc", "--on", "r32:nofuse", "--analyze"));
    cli_expect_text(result.out, "by opcode");
    cli_expect_text(result.err, "memory out of bounds");
}

Test(explain, takes_a_workload_and_its_case) {
    cli_write("sum.lua",
              "return { program = 'sum.vmc', cases = { few = { n = 3 }, many = { n = 90 } },"
              "input = function(case) return string.char(case.n) end }");
    expect_match(explain("sum.lua", "--on", "r32:nofuse", "--analyze"), "^loads +3$");
    expect_match(explain("sum.lua", "--on", "r32:nofuse", "--analyze", "--case", "many"),
                 "^loads +90$");
    cli_expect_text(cli_expect(2, cli_run("explain", "sum.lua", "--case", "all")).err, "few, many");
}

Test(explain, auto_shows_its_estimate_and_decision) {
    const char *out =
        explain("sum.vmc", "--on", "auto:nofuse", "--input", "input", "--jit-above-cost", "-1");
    expect_match(out, "Estimated cost: \\d+, for 1 byte of input$");
    cli_expect_text(out, "Decision: interpret on ");
    cli_expect_text(out, "fn main");
}

Test(explain, the_jit_shows_its_phases_and_llvm_ir) {
    CliResult result =
        cli_run("explain", "sum.vmc", "--on", "jit", "--analyze", "--input", "input");
    if (result.status != 0 && strstr(result.err, "install"))
        cr_skip_test("built without LLVM");
    cli_expect_text(cli_expect(0, result).out, "Options: Inlining true, Optimization true");
    expect_match(result.out, "Timing: Generation .* Inlining .* Optimization .* Emission .* Total");
    expect_match(explain("sum.vmc", "--on", "jit", "--ir"), "^define ");
    expect_match(explain("sum.vmc", "--on", "jit", "--after", "generation"), "mul i32 .*, 37");
    cli_expect_text(explain("sum.vmc", "--on", "auto:nofuse", "--jit-above-cost", "0"),
                    "Decision: compile");
}

Test(explain, source_text_cannot_drive_the_terminal) {
    cli_write("odd.vmc", "fn main() { write(1); } // \033[2J \xff caf\xc3\xa9\r\n");
    const char *out = explain("odd.vmc", "--on", "r32:nofuse");
    cr_expect(g_utf8_validate(out, -1, NULL));
    cr_expect_null(strchr(out, '\033'));
    cli_expect_text(out, "caf\xc3\xa9");
}

Test(explain, mistakes_are_named) {
    cli_expect_text(cli_expect(2, cli_run("explain", "sum.vmc", "--after", "flod")).err,
                    "fold, dead");
    cli_expect_text(cli_expect(2, cli_run("explain", "sum.vmc", "--function", "totl")).err,
                    "did you mean 'total'");
    cli_expect_text(cli_expect(2, cli_run("explain", "sum.vmc", "--on", "tree", "--ir")).err,
                    "no IR");
    cli_expect_text(cli_expect(1, cli_run("explain", "sum.vmc", "--analyze")).err, "--input");
    cli_expect_text(cli_expect(1, cli_run("explain", "sum.vmc", "--input", "absent")).err,
                    "absent");
}

Test(explain, ir_has_its_ir_for_code) {
    cli_expect_text(cli_expect(0, cli_run("explain", "sum.vmc", "--on", "ir")).out,
                    "evaluates the IR");
    cli_expect_text(cli_expect(0, cli_run("explain", "sum.vmc", "--on", "ir", "--ir")).out,
                    "fn main");
}

Test(explain, engines_go_by_their_labels) {
    cli_write("my.isa", "isa lean from r32\n");
    expect_match(explain("sum.vmc", "--on", "./my.isa:nofuse,s8:nofuse:as=forth"),
                 "^summary +lean:nofuse +forth$");
}
