#include "runner/statistics/statistics.h"

#include "tests/results/normal.h"

#include <criterion/criterion.h>
#include <glib.h>
#include <math.h>

#define expect_near(actual, expected, tolerance)                                                   \
    cr_expect(fabs((actual) - (expected)) < (tolerance), "%s is %.6f", #actual, actual)

Test(statistics, median) {
    cr_expect_eq(statistics_median((double[]){7}, 1), 7);
    cr_expect_eq(statistics_median((double[]){9, 1, 5}, 3), 5);
    cr_expect_eq(statistics_median((double[]){4, 1, 100, 2}, 4), 3);
}

Test(statistics, critical_t_matches_the_tables) {
    static const double table[][2] = {{1, 12.706}, {2, 4.303},  {3, 3.182},   {4, 2.776},
                                      {7, 2.365},  {30, 2.042}, {120, 1.980}, {9999, 1.960}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        expect_near(statistics_critical_t((unsigned)table[i][0]), table[i][1], 6e-4);
}

// Student's own example: the extra hours of sleep that one drug gave over another.
Test(statistics, mean_of_the_sleep_data) {
    const double differences[] = {1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4};
    Interval mean = statistics_mean(differences, 10);
    expect_near(mean.value, 1.58, 1e-9);
    expect_near(mean.low, 0.7001, 1e-4);
    expect_near(mean.high, 2.4599, 1e-4);
}

static Interval trimmed_mean(const double *values, size_t count) {
    return statistics_trimmed_sum(values, &(double){1}, 1, count);
}

// Moved in, the values are 2 2 3 4 4: squares of 4, so a variance of 4 / (3 * 2), and t has 2
// degrees of freedom.
Test(statistics, trimmed_mean_ignores_an_outlier) {
    Interval mean = trimmed_mean((double[]){1000, 2, 4, 3, 1}, 5);
    expect_near(mean.value, 3, 1e-9);
    expect_near(mean.high - mean.value, 4.30265 * sqrt(4.0 / 6), 1e-4);
}

Test(statistics, fewer_than_five_are_not_trimmed) {
    const double values[] = {1, 2, 9};
    expect_near(trimmed_mean(values, 3).low, statistics_mean(values, 3).low, 1e-12);
}

Test(statistics, one_observation_has_no_interval) {
    Interval mean = trimmed_mean((double[]){5}, 1);
    cr_expect(mean.value == 5 && isnan(mean.low) && isnan(mean.high));
    cr_expect(isnan(statistics_trimmed_difference((double[]){1}, 1, (double[]){1, 2}, 2).low));
}

Test(statistics, a_sum_allows_for_what_rounds_share) {
    const double halves[] = {0.5, 0.5};
    Interval opposed = statistics_trimmed_sum((double[]){1, 2, 3, 3, 2, 1}, halves, 2, 3);
    Interval together = statistics_trimmed_sum((double[]){1, 2, 3, 1, 2, 3}, halves, 2, 3);
    expect_near(opposed.high - opposed.low, 0, 1e-12);
    expect_near(together.high, 2 + 4.30265 / sqrt(3), 1e-4);
}

// Both variances of the mean are 1/3, so Welch gives 4 degrees of freedom.
Test(statistics, difference_of_unpaired_samples) {
    Interval difference =
        statistics_trimmed_difference((double[]){1, 2, 3}, 3, (double[]){11, 13, 12}, 3);
    expect_near(difference.value, 10, 1e-12);
    expect_near(difference.high - 10, 2.77645 * sqrt(2.0 / 3), 1e-4);
}

// With `spikes`, a tenth of the values come from a distribution ten times as wide.
static double share_missed(size_t count, bool spikes) {
    enum { EXPERIMENTS = 10000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree double *values = g_new(double, count);
    unsigned missed = 0;
    for (int experiment = 0; experiment < EXPERIMENTS; experiment++) {
        for (size_t i = 0; i < count; i++)
            values[i] = random_normal(random) * (spikes && g_rand_double(random) < 0.1 ? 10 : 1);
        Interval mean = trimmed_mean(values, count);
        missed += mean.low > 0 || mean.high < 0;
    }
    return (double)missed / EXPERIMENTS;
}

Test(statistics, intervals_miss_one_time_in_twenty) {
    static const size_t counts[] = {3, 4, 12, 40};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        expect_near(share_missed(counts[i], false), 0.05, 0.01);
        expect_near(share_missed(counts[i], true), 0.045, 0.015);
    }
}
