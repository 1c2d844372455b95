// Just inside a limit a program is read; past it, it is refused.
#include "support/limits.h"
#include "tests/front/parse.h"
#include "tests/support/cli.h"

#include <string.h>

TestSuite(limits, .fini = cli_clean_up);

static void expect_refusal(const char *text, const char *cause) {
    g_autofree char *message = parse_bad(text, strlen(text));
    cli_expect_text(message, cause);
}

static const struct {
    const char *before, *open, *middle, *close, *after;
} nestings[] = {
    {"fn main() { return ", "(", "1", ")", "; }"},
    {"fn main() { return ", "~", "read()", "", "; }"},
    {"fn main() { return ", "write(", "1", ")", "; }"},
    {"u8 a[1]; fn main() { return ", "a[", "1", "]", "; }"},
    {"fn main() { return ", "1 ? ", "1", " : 1", "; }"},
    {"fn main() {", "{", "", "}", "}"},
    {"fn main() {", "if (1) ", ";", "", "}"},
    {"fn main() {", "do {", "", "} while (0);", "}"},
    {"fn main() {", "for (;;) ", ";", "", "}"},
};

static char *nested(size_t form, unsigned count) {
    return nest(nestings[form].before, nestings[form].open, nestings[form].middle,
                nestings[form].close, nestings[form].after, count);
}

Test(limits, nesting) {
    for (size_t form = 0; form < G_N_ELEMENTS(nestings); form++) {
        g_autofree char *deep = nested(form, LIMIT_NESTING - 1);
        program_free(parse_good(deep));
        g_autofree char *too_deep = nested(form, 1000000);
        expect_refusal(too_deep, "nested too deeply: the limit is 1000 levels");
    }
}

Test(limits, long_runs_are_lists_and_not_nesting) {
    enum { COUNT = 100000 };
    static const char *const links[] = {"read() - ", "read() || ", "read() && ", "read() ? 1 : "};
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++) {
        g_autofree char *text = nest("fn main() { return ", links[i], "0", "", "; }", COUNT);
        g_autoptr(Program) program = parse_good(text);
        cr_expect_gt(program->main->body->value->operand_count, COUNT);
    }
    g_autofree char *text = nest("fn main() {", "if (read()) ; else ", ";", "", "}", COUNT);
    g_autoptr(Program) program = parse_good(text);
    unsigned arms = 0;
    for (const Arm *arm = program->main->body->arms; arm; arm = arm->next)
        arms++;
    cr_expect_eq(arms, COUNT + 1);
}

Test(limits, parameters) {
    g_autofree char *text = nest("fn f(", "a, ", "a", "", ") {}", LIMIT_PARAMETERS);
    expect_refusal(text, "1:771: error: too many parameters: the limit is 255");
}

// Generator n is `body`, in which # stands for generator n - 1.
static char *generators(const char *body, unsigned count) {
    GString *text = g_string_new("gen g0() { yield 1; }\n");
    for (unsigned i = count; i > 0; i--) {
        g_autoptr(GString) copy = g_string_new(body);
        g_autofree char *previous = g_strdup_printf("g%u()", i - 1);
        g_string_replace(copy, "#", previous, 0);
        g_string_append_printf(text, "gen g%u() { %s }\n", i, copy->str);
    }
    g_string_append_printf(text, "fn main() { for (let x in g%u()) ; }", count);
    return g_string_free(text, false);
}

Test(limits, generators_that_double) {
    const char *body = "for (let x in #) yield x; for (let x in #) yield x;";
    g_autofree char *large = generators(body, 15);
    program_free(parse_good(large));
    g_autofree char *too_large = generators(body, 64);
    expect_refusal(too_large, "the copies pass the limit of 2000000 tokens");
}

Test(limits, generators_that_nest) {
    g_autofree char *deep = generators("for (let x in #) yield x;", 300);
    program_free(parse_good(deep));
    g_autofree char *too_deep = generators("for (let x in #) yield x;", 50000);
    expect_refusal(too_deep, "with its generators expanded, this nests more than 1000 levels");
    g_autofree char *inside = generators("for (let x in #) for (let y in #) yield x;", 10);
    expect_refusal(inside, "with its generators expanded, this nests more than 1000 levels");
}

Test(limits, imports_that_nest) {
    for (unsigned i = 0; i <= LIMIT_NESTING; i++) {
        g_autofree char *name = g_strdup_printf("%u.vmc", i);
        g_autofree char *text = g_strdup_printf("import \"%u.vmc\";", i + 1);
        cli_write(name, text);
    }
    g_autoptr(GError) error = NULL;
    cr_assert_null(vmc_load(cli_path("0.vmc"), &error));
    cli_expect_text(error->message, "nested too deeply");
}

Test(limits, source_size_counts_imports) {
    g_autofree char *half = g_strnfill(LIMIT_SOURCE_BYTES / 2, ' ');
    cli_write("half.vmc", half);
    g_autofree char *text = g_strdup_printf("import \"%s\";%s", cli_path("half.vmc"), half);
    expect_refusal(text, "half.vmc is too large");
}
