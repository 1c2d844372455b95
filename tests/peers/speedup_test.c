// The intervals of `peers`, on times that are given.
#include "runner/peers/contenders.h"

#include <criterion/criterion.h>
#include <math.h>

enum { ROUNDS = 12 };

// A peer that always takes 1,000 ns, against an engine whose layout decides its time.
static Interval speed_over(unsigned layout_count) {
    static const double log_speeds[] = {0.0, 0.1, 0.2, 0.3};
    g_autoptr(GArray) layouts = g_array_new(false, false, sizeof(unsigned));
    for (unsigned layout = 0; layout < layout_count; layout++)
        g_array_append_val(layouts, layout);
    double times[2 * ROUNDS];
    for (unsigned round = 0; round < ROUNDS; round++) {
        times[round] = 1000;
        times[ROUNDS + round] = 1000 / exp(log_speeds[round % G_N_ELEMENTS(log_speeds)]);
    }
    static Speedup speedups[ROUNDS + 1];
    Speedup *speedup = &speedups[layout_count];
    *speedup = speedup_new(ROUNDS, NULL, layouts);
    Interval speed = speedup_add(speedup, times, times + ROUNDS, 0.5);
    speedup_add(speedup, times, times + ROUNDS, 0.5);
    Interval mean = speedup_mean(speedup);
    cr_expect_eq(speedup->weight, 1);
    cr_expect_float_eq(mean.low, speed.low, 1e-9, "cases that share their luck add no certainty");
    return speed;
}

Test(speedup, the_layout_is_the_unit_of_the_interval) {
    // Student's t for 3 degrees of freedom is 3.182, and the standard error is 0.0645.
    Interval repeated = speed_over(4);
    cr_expect_float_eq(log(repeated.value), 0.15, 1e-9);
    cr_expect_float_eq(log(repeated.high), 0.15 + 0.2054, 1e-3);

    Interval separate = speed_over(ROUNDS);
    cr_expect_float_eq(log(separate.value), 0.15, 1e-9);
    cr_expect(separate.low > 1 && repeated.low < 1);
}
