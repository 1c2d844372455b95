// What compiles but would mean something else in C.
#include "compiler/front/ast.h"
#include "compiler/front/warnings.h"
#include "tests/support/cli.h"
#include "tests/support/must.h"

#define MAIN(body) "fn main() { let x = read(); let y = read(); " body " }"

static GStrv warnings_of(const char *text) {
    g_autoptr(Module) module = MUST(vmc_parse, "t.vmc", text, strlen(text));
    return warnings_find(module);
}

// A $ in the text stands just before where the caret of its only warning belongs.
static void expect_warning(const char *marked, const char *cause) {
    g_auto(GStrv) halves = g_strsplit(marked, "$", 2);
    g_autofree char *text = g_strjoinv("", halves);
    g_autofree char *start =
        g_strdup_printf("t.vmc:1:%zu: warning: %s", strlen(halves[0]) + 1, cause);
    g_auto(GStrv) warnings = warnings_of(text);
    g_autofree char *all = g_strjoinv("\n", warnings);
    cr_expect(g_strv_length(warnings) == 1 && g_str_has_prefix(all, start),
              "for %s wanted\n%s\nfound\n%s", text, start, all);
}

Test(warnings, comparisons_that_unsignedness_decides) {
    expect_warning(MAIN("if (x $< 0) write(1);"), "this is never true");
    expect_warning(MAIN("write(0 $> x + y);"), "this is never true");
    expect_warning(MAIN("for (let i = x; i $>= 0; i--) write(i);"), "this is always true");
    expect_warning("const LOW = 0;" MAIN("write(y && LOW $<= x);"), "this is always true");
    expect_warning(MAIN("write(x $> 0xffffffff);"), "this is never true");
    expect_warning(MAIN("write(x $<= 0);"), "this is true only for 0");
    expect_warning(MAIN("write(x - y $> 0);"), "this difference is never below 0");
    expect_warning("u8 a[4];" MAIN("write(a[x] $== -1);"), "these are never equal");
}

Test(warnings, negative_operands) {
    expect_warning(MAIN("write(x $> -5);"), "a negative value compares");
    expect_warning("const LOW = 3 - 2 * 5;" MAIN("write(LOW $< x);"), "a negative value compares");
    expect_warning(MAIN("write(-1 $< 0);"), "a negative value compares");
    expect_warning("const HALF = -8 $/ 2;" MAIN(""), "a negative value divides");
    expect_warning(MAIN("write(-x $% 3);"), "a negative value divides");
    expect_warning(MAIN("x $/= -2;"), "a negative value divides");
    expect_warning(MAIN("write(-x $>> 1);"), "a negative value loses its sign");
}

Test(warnings, a_negative_constant_is_followed_through_variables) {
    expect_warning(MAIN("let best = -1; if (x $> best) best = x;"), "a negative value compares");
    expect_warning(MAIN("let z = y ? -1 : 1; let w = z; write(w $< x);"), "a negative value");
    expect_warning("fn half(n) { return n $/ 2; }" MAIN("half(-6);"), "a negative value divides");
    expect_warning(MAIN("write(sign(x) $> 0);") "fn sign(n) { return n ? 1 : -1; }", "a negative");
    expect_warning("u32 steps[] = {1, -1};" MAIN("write(steps[x] $< y);"), "a negative value");
    expect_warning("u32 low;" MAIN("write(x $< low); low = -9;"), "a negative value compares");
    expect_warning("gen g() { yield -1; }" MAIN("for (let v in g()) write(v $< x);"), "a negative");
}

Test(warnings, other_habits_from_c) {
    expect_warning(MAIN("write(x $>> 32);"), "this count is taken modulo 32");
    expect_warning("const BIG = 1 $<< 40;" MAIN(""), "this count is taken modulo 32");
    expect_warning("u8 steps[] = {1, $-1};" MAIN(""), "this reads back as a positive number");
    expect_warning("u16 a[4];" MAIN("a[x] = $-2;"), "this reads back as a positive number");
    expect_warning("u8 red[] = \"\\\\0$\\033[31m\";" MAIN(""),
                   "this is a zero byte and then digits");
    expect_warning("u8 s[] = \"hi\";" MAIN("while ($s[x]) x++;"), "no zero ends");
    expect_warning("u8 s[] = \"hi\";" MAIN("while ($s[x] != '\\0') x++;"), "no zero ends");
}

Test(warnings, sound_unsigned_code_gets_none) {
    static const char *const texts[] = {
        MAIN("while (x > 0) x--; write(x >= 1); write(0 < y);"),
        MAIN("if (x == -1) x = -x; write(x / 10); write(x + -1 < y); write(x & -y);"),
        MAIN("let top = 0xffffffff; write(x < top); write(x < ~0); write((0 - x) >> 3);"),
        MAIN("let best = -1; write((x ^ 0x80000000) > (best ^ 0x80000000)); write(best >> 31);"),
        "const N = 0; const M = N < 0 ? 1 : 5 - 2;" MAIN("write(x < M);"),
        "u8 a[] = \"hi\\0\"; u8 b[3] = \"hi\";" MAIN("while (a[x] || b[x]) x++;"),
        "u32 a[] = {-1};" MAIN("write(load32(x) < y);"),
        MAIN("write(x >= 0x80000000 ? -(-x / y) : x / y);"),
        "fn unused(n) { return n < 0; }" MAIN(""),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_auto(GStrv) warnings = warnings_of(texts[i]);
        cr_expect_null(warnings[0], "%s", warnings[0]);
    }
}

Test(warnings, a_flood_is_cut_short) {
    g_autoptr(GString) text = g_string_new("fn main() {");
    for (unsigned i = 0; i < 25; i++)
        g_string_append(text, "write(read() < 0);");
    g_auto(GStrv) warnings = warnings_of(g_string_append_c(text, '}')->str);
    cr_assert_eq(g_strv_length(warnings), 21);
    cr_expect_str_eq(warnings[20], "t.vmc: warning: 5 more are not shown");
}

Test(warnings, each_command_shows_them_once_and_goes_on, .fini = cli_clean_up) {
    cli_write("p.vmc", "fn main() { let v = 1; write('0' + (v < 0)); }");
    cli_write("p.lua", "return { program = 'p.vmc', cases = { a = {}, b = {} } }");
    static const char *const commands[] = {"run p.vmc", "explain p.vmc",
                                           "bench p.lua --trials 1 --executions 1",
                                           "peers p.lua --peers= --rounds 1"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        CliResult result = cli_expect(0, cli_shell("vmduel %s --on tree", commands[i]));
        g_auto(GStrv) parts = g_strsplit(result.err, "p.vmc:1:39: warning: ", -1);
        cr_expect_eq(g_strv_length(parts), 2, "%s", result.err);
    }
}
