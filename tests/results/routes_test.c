// The way from one engine to another, and the command that would fill in what the run lacks.
#include "tests/results/fixture.h"
#include "tests/support/cli.h"

#include <criterion/criterion.h>
#include <math.h>

static const FixtureCase cases[] = {
    {"x", "one", {{800, 800, 800, 800}, {400, 400, 400, 400}, {100, 100, 100, 100}}, {10, 10}},
    {"y", "one", {{800, 800, 800, 800}, {100, 100, 100, 100}, {100, 100, 100, 100}}, {10, 10}},
    {0},
};

// The three engines are m, m:goto and m:goto:guard.
static void add_run(void) {
    fixture_add_run(cases);
    fixture_sql(
        "vmduel.db",
        "UPDATE engines SET is_control = 0, kind = 'bytecode',"
        " name = 'm' || iif(engine_id > 0, ':goto', '') || iif(engine_id > 1, ':guard', ''),"
        " dispatch = iif(engine_id > 0, 'goto', 'switch'),"
        " checks = iif(engine_id > 1, 'guard', 'check')");
    fixture_sql("vmduel.db", "UPDATE runs SET arguments = json_array('bench', 'x', 'y', '--on',"
                             " 'm,m:goto,m:goto:guard', '--baseline', 'm:goto', '--trials', '4')");
}

TestSuite(routes, .init = add_run, .fini = cli_clean_up);

static json_t *legs_to_the_last(void) {
    return cli_at(cli_export("--full"), "baselines/m/routes/2/legs");
}

Test(routes, the_legs_change_one_thing_each_and_multiply_to_the_whole) {
    json_t *legs = legs_to_the_last();
    cr_assert_eq(json_array_size(legs), 2);
    cr_expect_str_eq(cli_text_at(legs, "0/changes/0"), "dispatch");
    cr_expect_str_eq(cli_text_at(legs, "1/changes/0"), "checks");
    cr_expect(fabs(cli_number_at(legs, "0/time/value") - 0.25) < 1e-9);
    cr_expect(fabs(cli_number_at(legs, "1/time/value") - 0.5) < 1e-9);
    cr_expect(json_is_null(cli_at(legs, "0/command")));
}

Test(routes, no_leg_passes_through_an_engine_that_failed) {
    fixture_sql("vmduel.db",
                "UPDATE cells SET status = 'crash' WHERE case_id = 11 AND engine_id = 1");
    json_t *legs = legs_to_the_last();
    cr_assert_eq(json_array_size(legs), 1);
    cr_expect_eq(json_array_size(cli_at(legs, "0/changes")), 2);
    cr_expect_str_eq(cli_text_at(legs, "0/command"),
                     "vmduel bench x y --trials 4 --on m,m:goto,m:goto:guard");
}

Test(routes, every_leg_covers_only_the_cases_of_the_whole) {
    fixture_sql("vmduel.db",
                "UPDATE cells SET status = 'crash' WHERE case_id = 11 AND engine_id = 2");
    json_t *legs = legs_to_the_last();
    cr_expect(fabs(cli_number_at(legs, "0/time/value") - 0.5) < 1e-9);
    cr_expect_str_eq(cli_text_at(legs, "0/time/verdict"), "incomplete");
}
