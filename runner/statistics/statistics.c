#include "runner/statistics/statistics.h"

#include <math.h>
#include <stdbool.h>

typedef struct {
    double value;
    double variance; // of the value
    size_t freedom;
} Estimate;

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a;
    double y = *(const double *)b;
    return (x > y) - (x < y);
}

static double *sorted_copy(const double *values, size_t count) {
    double *copy = g_memdup2(values, count * sizeof *values);
    qsort(copy, count, sizeof *copy, ascending);
    return copy;
}

static double mean_of(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (double)count;
}

double statistics_median(const double *values, size_t count) {
    g_autofree double *sorted = sorted_copy(values, count);
    return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
}

// P(|T| < t), where tan(angle) = t / sqrt(freedom): a finite series in the angle's cosine.
static double central_probability(double angle, unsigned freedom) {
    bool is_odd = freedom % 2;
    double cosine = cos(angle);
    double term = is_odd ? cosine : 1;
    double sum = 0;
    for (unsigned power = is_odd; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return is_odd ? (angle + sin(angle) * sum) / G_PI_2 : sin(angle) * sum;
}

double statistics_critical_t(unsigned degrees_of_freedom) {
    double low = 0;
    double high = G_PI_2;
    while (high - low > 1e-12) {
        double middle = (low + high) / 2;
        *(central_probability(middle, degrees_of_freedom) < 0.95 ? &low : &high) = middle;
    }
    return sqrt(degrees_of_freedom) * tan(low);
}

static Interval interval_of(Estimate estimate) {
    double margin =
        estimate.freedom ? statistics_critical_t(estimate.freedom) * sqrt(estimate.variance) : NAN;
    return (Interval){estimate.value, estimate.value - margin, estimate.value + margin};
}

// The variance of a mean of `kept` values, from the spread of all `count`.
static double variance_of_mean(const double *values, size_t count, size_t kept) {
    double mean = mean_of(values, count);
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return kept > 1 ? squares / (double)(kept * (kept - 1)) : NAN;
}

Interval statistics_mean(const double *values, size_t count) {
    return interval_of(
        (Estimate){mean_of(values, count), variance_of_mean(values, count, count), count - 1});
}

// The spread comes from the values with each trimmed one moved in to the nearest that was kept.
static Estimate estimate_trimmed(const double *values, const double *weights, size_t series_count,
                                 size_t count) {
    size_t trimmed = count / 5;
    size_t kept = count - 2 * trimmed;
    g_autofree double *rounds = g_new0(double, count);
    double sum = 0;
    for (size_t series = 0; series < series_count; series++, values += count) {
        g_autofree double *sorted = sorted_copy(values, count);
        sum += weights[series] * mean_of(sorted + trimmed, kept);
        for (size_t i = 0; i < count; i++)
            rounds[i] +=
                weights[series] * CLAMP(values[i], sorted[trimmed], sorted[trimmed + kept - 1]);
    }
    return (Estimate){sum, variance_of_mean(rounds, count, kept), kept - 1};
}

Interval statistics_trimmed_sum(const double *values, const double *weights, size_t series_count,
                                size_t count) {
    return interval_of(estimate_trimmed(values, weights, series_count, count));
}

Interval statistics_trimmed_difference(const double *a, size_t a_count, const double *b,
                                       size_t b_count) {
    Estimate x = estimate_trimmed(a, &(double){1}, 1, a_count);
    Estimate y = estimate_trimmed(b, &(double){1}, 1, b_count);
    Estimate difference = {y.value - x.value, x.variance + y.variance, MIN(x.freedom, y.freedom)};
    if (difference.freedom && difference.variance > 0) { // Welch's, rounded down
        double welch = pow(difference.variance, 2) / (pow(x.variance, 2) / (double)x.freedom +
                                                      pow(y.variance, 2) / (double)y.freedom);
        difference.freedom = (size_t)(welch + 1e-9);
    }
    return interval_of(difference);
}

Interval interval_exp(Interval interval) {
    return (Interval){exp(interval.value), exp(interval.low), exp(interval.high)};
}
