#include "tests/support/cli.h"

#include <criterion/criterion.h>

TestSuite(breakeven, .fini = cli_clean_up);

static const json_t *find_curve(const json_t *curves, const char *evaluator) {
    for (size_t i = 0; i < json_array_size(curves); i++) {
        const json_t *curve = json_array_get(curves, i);
        if (g_str_equal(json_string_value(json_object_get(curve, "evaluator")), evaluator))
            return curve;
    }
    cr_assert_fail("%s is missing", evaluator);
    return NULL;
}

static double steps(const json_t *curves, const char *evaluator) {
    return json_number_value(json_object_get(find_curve(curves, evaluator), "steps_per_row"));
}

Test(breakeven, is_printed_stored_and_exported) {
    CliResult result = cli_run("breakeven", "--nodes", "15", "--rows", "2500", "--note", "it's");
    cli_expect_text(cli_expect(0, result).out, "15 nodes");
    cli_expect_text(result.out, "as fast as SQLite");
    cli_expect_text(cli_expect(0, cli_run("runs")).out, "it's");

    const json_t *run =
        json_object_get(cli_json(cli_expect(0, cli_run("export", "--format", "json")).out), "run");
    cr_expect(json_is_true(json_object_get(run, "complete")));
    const json_t *curves = json_object_get(run, "breakeven");
    cr_expect_eq(json_array_size(curves), 7);
    const json_t *jit = find_curve(curves, "jit");
    cr_expect_str_eq(json_string_value(json_object_get(jit, "against")), "register");
    cr_expect_eq(json_array_size(json_object_get(jit, "points")), 5);
    cr_expect(steps(curves, "vectorised") > 0 && steps(curves, "vectorised") < 0.1);
    cr_expect(steps(curves, "register") > 3 && steps(curves, "register") < steps(curves, "stack"));
    cr_expect_geq(steps(curves, "sqlite"), 7 + 3); // the operators, and the scan
}

Test(breakeven, takes_an_expression_of_the_user) {
    CliResult result =
        cli_run("breakeven", "--rows", "10", "--expression", "a < b ? c ^ d : '\\''");
    cli_expect_text(cli_expect(0, result).out, "8 nodes");
    cli_expect_text(cli_run("export", "--format", "json").out, "a < b ? c ^ d");
}

Test(breakeven, refuses_bad_input) {
    CliResult result = cli_run("breakeven", "--rows", "100", "--expression", "a / (b & 1)");
    cli_expect_text(cli_expect(1, result).err, "division by zero");
    cli_expect_text(cli_expect(1, cli_run("breakeven", "--expression", "a +")).err, "^");
    cli_expect_text(cli_expect(2, cli_run("breakeven", "--nodes", "8")).err, "odd");
    cli_expect(2, cli_run("breakeven", "--rows", "0"));
}
