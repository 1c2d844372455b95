// The intervals of `peers`, on times that are given.
#include "runner/peers/standings.h"

#include <criterion/criterion.h>
#include <math.h>

enum { ROUNDS = 12 };

// A peer that always takes 1,000 ns, against an engine whose layout decides its time.
static Interval speed_over(unsigned layout_count) {
    static const double log_speeds[] = {0.0, 0.1, 0.2, 0.3};
    g_autoptr(GArray) layouts = g_array_new(false, false, sizeof(unsigned));
    for (unsigned layout = 0; layout < layout_count; layout++)
        g_array_append_val(layouts, layout);
    g_autoptr(GArray) contenders = g_array_new(false, false, sizeof(Contender));
    g_array_append_vals(contenders, (Contender[]){{0}, {.layouts = layouts}}, 2);
    double times[2 * ROUNDS];
    for (unsigned round = 0; round < ROUNDS; round++) {
        times[round] = 1000;
        times[ROUNDS + round] = 1000 / exp(log_speeds[round % G_N_ELEMENTS(log_speeds)]);
    }
    RaceRules rules = {.contenders = contenders, .rounds = ROUNDS};
    g_autoptr(Standings) standings = standings_new(&rules);
    Interval speed = standings_add(standings, 1, times, 0.5);
    standings_add(standings, 1, times, 0.5);
    double weight = 0;
    Interval mean = standings_mean(standings, 1, &weight);
    cr_expect_eq(weight, 1);
    cr_expect_float_eq(mean.low, speed.low, 1e-9, "cases that share their luck add no certainty");
    return speed;
}

Test(standings, the_layout_is_the_unit_of_the_interval) {
    // Student's t for 3 degrees of freedom is 3.182, and the standard error is 0.0645.
    Interval repeated = speed_over(4);
    cr_expect_float_eq(log(repeated.value), 0.15, 1e-9);
    cr_expect_float_eq(log(repeated.high), 0.15 + 0.2054, 1e-3);

    Interval separate = speed_over(ROUNDS);
    cr_expect_float_eq(log(separate.value), 0.15, 1e-9);
    cr_expect(separate.low > 1 && repeated.low < 1);
}
