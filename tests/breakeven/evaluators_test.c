#include "runner/breakeven/curves.h"
#include "runner/breakeven/formula.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>
#include <math.h>

enum { ROWS = 1037 }; // whole batches, and part of one

static Formula *parse(const char *text) {
    g_autoptr(GError) error = NULL;
    Formula *formula = formula_parse(text, &error);
    cr_assert_not_null(formula, "%s", error ? error->message : "");
    return formula;
}

Test(formula, a_random_one_has_the_size_asked_for_and_depends_on_its_seed) {
    for (unsigned nodes = 1; nodes <= FORMULA_MOST_NODES; nodes += nodes < 40 ? 2 : nodes + 1) {
        g_autofree char *text = formula_random(nodes, 5);
        g_autoptr(Formula) formula = parse(text);
        cr_expect_eq(formula->nodes, nodes);
    }
    g_autofree char *first = formula_random(31, 1);
    g_autofree char *again = formula_random(31, 1);
    g_autofree char *other = formula_random(31, 2);
    cr_expect(g_str_equal(first, again) && !g_str_equal(first, other));
}

Test(formula, mistakes_are_located) {
    const char *cases[][2] = {
        {"a + e", "expression:1:5: error: the columns are a, b, c and d"},
        {"a; } fn f() { b", "expression:1:2: error: expected an operator"},
        {"read()", "the only functions"},
        {"a[1]", "no arrays"},
        {"", "expression:1:1: error"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        cr_assert_null(formula_parse(cases[i][0], &error));
        cli_expect_text(error->message, cases[i][1]);
    }
    g_autoptr(GString) endless = g_string_new("a");
    for (int i = 0; i < 100000; i++)
        g_string_append(endless, "+a");
    g_autoptr(GError) error = NULL;
    cr_assert_null(formula_parse(endless->str, &error));
    cli_expect_text(error->message, "at most 1023 nodes");
}

Test(sql, masks_only_where_it_matters) {
    const char *cases[][2] = {
        {"a + b * c", "(a + (b * c)) & 4294967295"},
        {"a + b + c", "a + b + c"},
        {"(a - b) >> 3", "(a - b) & 4294967295 >> 3"},
        {"a ^ b", "vmc_xor(a, b)"},
        {"a ? 1 : b ? 2 : 3", "CASE WHEN a THEN 1 WHEN b THEN 2 ELSE 3 END"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Formula) formula = parse(cases[i][0]);
        g_autofree char *sql = sql_expression(formula);
        cr_expect_str_eq(sql, cases[i][1]);
    }
}

static Rows table, *const rows = &table;
static Evaluator evaluators[3];

static void set_up(void) {
    cr_assert(rows_make(rows, ROWS, 7, NULL));
    evaluators[0] = evaluator_engine("tree", rows, engine_new("tree", NULL, NULL));
    evaluators[1] = evaluator_vectorised("vectorised", rows);
    evaluators[2] = evaluator_sqlite("sqlite", rows);
}

TestSuite(evaluators, .init = set_up);

static uint32_t agreed_answer(const char *text) {
    g_autoptr(Formula) formula = parse(text);
    Query results[G_N_ELEMENTS(evaluators)];
    for (size_t i = 0; i < G_N_ELEMENTS(evaluators); i++) {
        g_autoptr(GError) error = NULL;
        results[i] = (Query){&evaluators[i], formula, .count = ROWS};
        cr_assert(evaluators[i].evaluate(&results[i], &(Timing){0}, &error), "%s: %s", text,
                  error ? error->message : "");
        cr_assert_eq(results[i].answer, results[0].answer, "%s on %s", text, evaluators[i].name);
    }
    return results[0].answer;
}

Test(evaluators, give_the_answer_that_c_gives) {
    uint32_t sum = 0;
    for (unsigned i = 0; i < ROWS; i++)
        sum += (rows->columns[0][i] - rows->columns[3][i]) * 2654435761U >> 7;
    cr_expect_eq(agreed_answer("(a - d) * 2654435761 >> 7 // a hash"), sum);
    cr_expect_eq(agreed_answer("3"), 3 * ROWS);
    cr_expect_gt(agreed_answer("b & 1 ? a / (b & 1) : c"), 0);
}

static void append_wild(GString *text, GRand *random, int depth) {
    static const char *const leaves[] = {"a", "b",  "c",  "d",          "0",
                                         "1", "31", "33", "0x80000000", "0xffffffff"};
    static const char *const forms[] = {
        "(_+_)",  "(_-_)",  "(_*_)",      "(_/(_|1))",  "(_%(_|1))", "(_&_)", "(_|_)",
        "(_^_)",  "(_<<_)", "(_>>_)",     "(_<_)",      "(_<=_)",    "(_>_)", "(_>=_)",
        "(_==_)", "(_!=_)", "(_&&_)",     "(_||_)",     "(_?_:_)",   "(-_)",  "(~_)",
        "(!_)",   "(_*_)",  "rotl(_, _)", "rotr(_, _)", "(_-_)"};
    if (depth == 0 || g_rand_int_range(random, 0, 6) == 0) {
        g_string_append(text, leaves[g_rand_int_range(random, 0, G_N_ELEMENTS(leaves))]);
        return;
    }
    for (const char *at = forms[g_rand_int_range(random, 0, G_N_ELEMENTS(forms))]; *at; at++) {
        if (*at == '_')
            append_wild(text, random, depth - 1);
        else
            g_string_append_c(text, *at);
    }
}

Test(evaluators, agree_on_every_operator_where_values_wrap) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 3000; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        append_wild(text, random, 1 + i % 5);
        agreed_answer(text->str);
    }
}

Test(evaluators, agree_on_long_runs_of_operators) {
    const char *links[] = {" + b", " * c", " - 0xffffffff", " || a < 9", " < d ? 1 : a"};
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++) {
        g_autoptr(GString) text = g_string_new("a");
        for (int j = 0; j < (i == 1 ? 12 : 150); j++)
            g_string_append(text, links[i]);
        agreed_answer(text->str);
    }
}

// Its state is its times: to prepare, and for each row.
static bool simulate(void *context, Timing *timing, G_GNUC_UNUSED GError **error) {
    Query *query = context;
    const uint64_t *times = query->evaluator->state;
    *timing = (Timing){.prepare_ns = times[0], .run_ns = times[1] * query->count};
    query->answer = times[2];
    return true;
}

Test(curves, find_the_crossing_of_known_lines) {
    Rows many = {.count = 100000};
    Evaluator tree = {"tree", &many, simulate, (uint64_t[]){100, 50, 0}, NULL};
    Evaluator stack = {"stack", &many, simulate, (uint64_t[]){9000, 60, 0}, NULL};
    Evaluator fast = {"register", &many, simulate, (uint64_t[]){20740, 10, 0}, NULL};
    Curve curves[EVALUATOR_COUNT] = {[EVALUATOR_TREE] = {.evaluator = &tree},
                                     [EVALUATOR_STACK] = {.evaluator = &stack},
                                     [EVALUATOR_REGISTER] = {.evaluator = &fast}};
    cr_assert(curves_measure(curves, NULL, 1e6, NULL));
    cr_expect_eq(curves[EVALUATOR_REGISTER].predicted_rows, 516);
    cr_expect_float_eq(curves[EVALUATOR_REGISTER].observed_rows, 516, 1);
    cr_expect(isnan(curves[EVALUATOR_STACK].predicted_rows) &&
              isnan(curves[EVALUATOR_STACK].observed_rows));
    cr_expect_eq(curves[EVALUATOR_TREE].point_count, 5);
    cr_expect_eq(curves[EVALUATOR_REGISTER].point_count, 6);

    ((uint64_t *)fast.state)[2] = 1;
    g_autoptr(GError) error = NULL;
    cr_assert_not(curves_measure(curves, NULL, 1e6, &error));
    cli_expect_text(error->message, "register gives 1 but tree gives 0");
}
