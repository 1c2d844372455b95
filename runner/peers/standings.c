#include "runner/peers/standings.h"

#include "runner/statistics/round_groups.h"
#include "vms/engine/layouts.h"

#include <math.h>

typedef struct {
    RoundGroups *groups;
    GArray *log_speeds; // for each case, one for each round
    GArray *weights;    // for each case
} Record;

struct Standings {
    const RaceRules *rules;
    Record records[]; // by contender
};

static void join_rounds(RoundGroups *groups, const RaceRules *rules, unsigned contender) {
    const GArray *drawn = g_array_index(rules->contenders, Contender, contender).layouts;
    if (!drawn)
        return;
    g_autofree unsigned *layouts = g_new(unsigned, rules->rounds);
    for (unsigned round = 0; round < rules->rounds; round++)
        layouts[round] = layouts_of_round(drawn, round);
    round_groups_join_layouts(groups, layouts);
}

Standings *standings_new(const RaceRules *rules) {
    Standings *standings = g_malloc(sizeof *standings + rules->contenders->len * sizeof(Record));
    standings->rules = rules;
    for (unsigned i = 0; i < rules->contenders->len; i++) {
        standings->records[i] =
            (Record){round_groups_new(rules->rounds), g_array_new(false, false, sizeof(double)),
                     g_array_new(false, false, sizeof(double))};
        join_rounds(standings->records[i].groups, rules, 0);
        join_rounds(standings->records[i].groups, rules, i);
    }
    return standings;
}

void standings_free(Standings *standings) {
    for (unsigned i = 0; i < standings->rules->contenders->len; i++) {
        round_groups_free(standings->records[i].groups);
        g_array_unref(standings->records[i].log_speeds);
        g_array_unref(standings->records[i].weights);
    }
    g_free(standings);
}

static const Interval NO_SPEED = {NAN, NAN, NAN};

Interval standings_add(Standings *standings, unsigned contender, const double *nanoseconds,
                       double weight) {
    size_t rounds = standings->rules->rounds;
    const double *own = nanoseconds + contender * rounds;
    if (isnan(*nanoseconds) || isnan(*own))
        return NO_SPEED;
    g_autofree double *log_speeds = g_new(double, rounds);
    for (size_t round = 0; round < rounds; round++)
        log_speeds[round] = log(fmax(1, nanoseconds[round]) / fmax(1, own[round]));
    Record *record = &standings->records[contender];
    g_array_append_vals(record->log_speeds, log_speeds, rounds);
    g_array_append_val(record->weights, weight);
    return interval_exp(round_groups_estimate(record->groups, log_speeds, &(double){1}, 1));
}

Interval standings_mean(const Standings *standings, unsigned contender, double *weight) {
    const Record *record = &standings->records[contender];
    unsigned count = record->weights->len;
    *weight = 0;
    for (unsigned i = 0; i < count; i++)
        *weight += g_array_index(record->weights, double, i);
    if (count == 0)
        return NO_SPEED;
    g_autofree double *shares = g_new(double, count);
    for (unsigned i = 0; i < count; i++)
        shares[i] = g_array_index(record->weights, double, i) / *weight;
    return interval_exp(round_groups_estimate(
        record->groups, &g_array_index(record->log_speeds, double, 0), shares, count));
}
