// Groups the rounds that share a layout.
#include "runner/statistics/statistics.h"

RoundGroups *round_groups_new(size_t rounds) {
    RoundGroups *groups = g_malloc(sizeof *groups + rounds * sizeof *groups->first);
    groups->rounds = rounds;
    for (size_t round = 0; round < rounds; round++)
        groups->first[round] = round;
    return groups;
}

void round_groups_free(RoundGroups *groups) {
    g_free(groups);
}

static void join_rounds(RoundGroups *groups, size_t one, size_t other) {
    size_t kept = MIN(groups->first[one], groups->first[other]);
    size_t dropped = MAX(groups->first[one], groups->first[other]);
    for (size_t round = dropped; kept != dropped && round < groups->rounds; round++)
        if (groups->first[round] == dropped)
            groups->first[round] = kept;
}

void round_groups_join_layouts(RoundGroups *groups, const unsigned *layouts) {
    size_t first_other = 0;
    while (first_other < groups->rounds && layouts[first_other] == layouts[0])
        first_other++;
    if (first_other == groups->rounds)
        return;
    for (size_t round = 0; round < groups->rounds; round++) {
        size_t first = 0;
        while (layouts[first] != layouts[round])
            first++;
        join_rounds(groups, first, round);
    }
}

size_t round_groups_observe(const RoundGroups *groups, const double *values, double *observations) {
    g_autofree double *members = g_new(double, groups->rounds);
    size_t group_count = 0;
    for (size_t first = 0; first < groups->rounds; first++) {
        if (groups->first[first] != first)
            continue;
        size_t count = 0;
        for (size_t round = first; round < groups->rounds; round++)
            if (groups->first[round] == first)
                members[count++] = values[round];
        observations[group_count++] = statistics_median(members, count);
    }
    return group_count;
}

Interval round_groups_estimate(const RoundGroups *groups, const double *values,
                               const double *weights, size_t series_count) {
    g_autofree double *observations = g_new(double, groups->rounds *series_count);
    size_t count = 0;
    for (size_t series = 0; series < series_count; series++)
        count = round_groups_observe(groups, values + series * groups->rounds,
                                     observations + series * count);
    return statistics_trimmed_sum(observations, weights, series_count, count);
}
