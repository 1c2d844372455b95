// Listings of programs in C and WebAssembly, and of programs too large to list whole.
#include "tests/support/guest.h"

enum { FUNCTIONS = 5000 };

TestSuite(large, .fini = cli_clean_up);

#define explain(...) cli_expect(0, cli_run("explain", __VA_ARGS__)).out

static unsigned count_matches(const char *text, const char *pattern) {
    g_auto(GStrv) parts = g_regex_split_simple(pattern, text, G_REGEX_MULTILINE, 0);
    return g_strv_length(parts) - 1;
}

static void expect_match(const char *text, const char *pattern) {
    cr_expect(count_matches(text, pattern), "nothing matches %s in:\n%.9000s", pattern, text);
}

// It calls each of the first half of its functions once, and step_77 a thousand times more.
static void write_many(void) {
    g_autoptr(GString) text = g_string_new("(table funcref (elem");
    for (unsigned i = 0; i < FUNCTIONS; i++)
        g_string_append_printf(text, " $step_%u", i);
    g_string_append(text, "))");
    for (unsigned i = 0; i < FUNCTIONS; i++)
        g_string_append_printf(text,
                               "(func $step_%u (param i32) (result i32) (i32.clz (i32.xor"
                               " (i32.mul (local.get 0) (local.get 0)) (i32.const %u))))\n",
                               i, i + 1);
    g_string_append_printf(
        text,
        "(func $_start (export \"_start\") (local $i i32) (loop $again"
        " (drop (call_indirect (param i32) (result i32) (local.get $i)"
        "  (select (local.get $i) (i32.const 77) (i32.lt_u (local.get $i) (i32.const %d)))))"
        " (br_if $again (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1)))"
        "  (i32.const %d)))))",
        FUNCTIONS / 2, FUNCTIONS / 2 + 1000);
    guest_write_wasm("many", text->str);
}

Test(large, the_hottest_functions_come_first_and_the_rest_are_summed) {
    write_many();
    const char *out = explain("many.wasm", "--on", "r32:nofuse", "--analyze");
    cr_expect_eq(count_matches(out, "^fn "), 10);
    expect_match(out, "\\Afn .*start\\n(?:.+\\n)+\\nfn step_77$");
    expect_match(out, "OP1 r\\d+, r\\d+, i32.clz .* 1,001 +2,002 ");
    expect_match(out, "^OP1 i32.clz +5,000 +3,500 +7,000 ");
    expect_match(out, "^\\(4,98\\d more\\) ");
    cli_expect_text(out, "--all lists all");
    cr_expect_lt(count_matches(out, "\\n"), 300);
    cr_expect_eq(count_matches(out, "line +source"), 0);
    cr_expect_lt(count_matches(explain("many.wasm", "--on", "r32:nofuse"), "\\n"), 300);
}

Test(large, any_function_is_listed_on_request) {
    write_many();
    const char *out =
        explain("many.wasm", "--on", "r32:nofuse", "--analyze", "--function", "*_499?");
    cr_expect_eq(count_matches(out, "^fn step_499\\d$"), 10);
    cr_expect_eq(count_matches(out, "^fn "), 10);
    expect_match(out, "^step_4999 +\\d+ +0 ");
    out = explain("many.wasm", "--on", "r32:nofuse", "--all");
    cr_expect_eq(count_matches(out, "^fn step_"), FUNCTIONS);
    cli_expect_text(cli_expect(2, cli_run("explain", "many.wasm", "--function", "x*")).err,
                    "no function");
}

// Its loop lies between two long stretches that run once.
static void write_long(void) {
    g_autoptr(GString) once = g_string_new(NULL);
    for (unsigned i = 0; i < 3000; i++)
        g_string_append(once, "write(read());\n");
    g_autofree char *text = g_strdup_printf(
        "fn main() {\n%sfor (let i = 0; i < 500; i++) write(i * 37);\n%s}", once->str, once->str);
    cli_write("long.vmc", text);
    cli_write("input", "");
}

Test(large, a_long_function_keeps_its_hottest_stretches) {
    write_long();
    for (const char *const *on = (const char *[]){"r32:nofuse", "r32:nofuse,s16:nofuse", NULL}; *on;
         on++) {
        const char *out = explain("long.vmc", "--on", *on, "--analyze", "--input", "input");
        expect_match(
            out,
            "\\(4,0\\d\\d more\\)\\n(?:.+\\n)*.* 3002  for .*\\n(?:.+\\n)+.*\\(6,00\\d more\\)");
        cr_expect_lt(count_matches(out, "\\n"), 2200);
    }
}

static json_t *stored_listing(const char *program) {
    cli_expect(0, cli_shell("vmduel bench %s --on r32:nofuse" BRIEFLY, program));
    json_t *document = cli_export("--full");
    cli_write("blob",
              cli_text_at(cli_at(document, "blobs"), cli_text_at(document, "results/0/listing")));
    return cli_json(cli_expect(0, cli_shell("base64 -d blob | gunzip")).out);
}

Test(large, the_stored_listing_is_bounded_and_accounts_for_every_step) {
    write_many();
    json_t *listing = stored_listing("many.wasm");
    cr_expect_eq(json_array_size(cli_at(listing, "forms")), 8000);
    cr_expect_str_eq(cli_text_at(listing, "functions/1/name"), "step_77");
    cr_expect_eq(cli_number_at(listing, "functions/4999/count"), 0);
    double steps = 0;
    const json_t *functions = cli_at(listing, "functions");
    for (size_t i = 0; i < json_array_size(functions); i++)
        steps += cli_number_at(json_array_get(functions, i), "steps");
    json_t *result = cli_at(cli_export(""), "results/0");
    cr_expect_eq(steps, cli_number_at(result, "steps"));
    cr_expect_eq(cli_number_at(result, "opcodes/OP1 i32.clz"), FUNCTIONS / 2.0 + 1000);
}

Test(large, c_is_shown_by_its_names_and_lines) {
    cli_write("root.c", "#include <stdio.h>\n"
                        "__attribute__((noinline)) double halve(double x) {\n"
                        "    return x * 0.3;\n"
                        "}\n"
                        "int main(void) { printf(\"%g\", halve(getchar())); }\n");
    const char *out = explain("root.c", "--on", "r32:nofuse:O0");
    expect_match(out, "^fn halve$");
    expect_match(out, "^fn main$");
    expect_match(out, " root.c:3  return x \\* 0.3;$");
    expect_match(out, "= f64.mul\\(r\\d+, r\\d+\\)");
}
