// Estimates with 95% intervals. docs/method.md explains the choices.
#pragma once

#include <stddef.h>

// With fewer than two observations, `low` and `high` are NaN.
typedef struct {
    double value, low, high;
} Interval;

// Every count is at least 1.
double statistics_median(const double *values, size_t count);

// The t that Student's distribution exceeds, in either direction, 5% of the time.
double statistics_critical_t(unsigned degrees_of_freedom);

Interval statistics_mean(const double *values, size_t count);

// A trimmed mean leaves out the lowest and the highest fifth, rounded down; its interval is Yuen's.
// This is the weighted sum of the trimmed means of `series_count` series that were observed
// together: values[series * count + i] is from round i. It allows for what they share in a round.
Interval statistics_trimmed_sum(const double *values, const double *weights, size_t series_count,
                                size_t count);

// The trimmed mean of `b` less that of `a`, which was observed apart from it.
Interval statistics_trimmed_difference(const double *a, size_t a_count, const double *b,
                                       size_t b_count);

// From logarithms back to ratios.
Interval interval_exp(Interval interval);
