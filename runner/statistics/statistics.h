// Estimates with 95% intervals. docs/method.md explains the choices.
#pragma once

#include <glib.h>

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

// Trials that ran the same layout of a VM share its luck, so together they are one observation.
// This divides a run's rounds into groups that have no layout in common.
typedef struct {
    size_t rounds;
    size_t first[]; // for each round, the first round of its group
} RoundGroups;

// Each round begins in a group of its own.
RoundGroups *round_groups_new(size_t rounds);
void round_groups_free(RoundGroups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RoundGroups, round_groups_free)

// Joins the rounds in which an engine ran the same layout. An engine with only one, such as `tree`,
// joins none: its layout is a fixed part of it, and no sample.
void round_groups_join_layouts(RoundGroups *groups, const unsigned *layouts);

// Takes a value for each round, and writes the median of each group. Gives the number of groups.
size_t round_groups_observe(const RoundGroups *groups, const double *values, double *observations);

// statistics_trimmed_sum, with the groups as its observations. Each series has a value for each
// round.
Interval round_groups_estimate(const RoundGroups *groups, const double *values,
                               const double *weights, size_t series_count);
