// Estimates a speed-up from the times of paired rounds.
#include "runner/peers/contenders.h"
#include "vms/engine/layouts.h"

#include <math.h>

static const Interval no_speed = {NAN, NAN, NAN};

// Rounds that ran in the same layout share their luck, so they count as one observation.
static void join_rounds(const Speedup *speedup, const GArray *drawn) {
    if (!drawn)
        return;
    g_autofree unsigned *layouts = g_new(unsigned, speedup->rounds);
    for (unsigned round = 0; round < speedup->rounds; round++)
        layouts[round] = layouts_of_round(drawn, round);
    round_groups_join_layouts(speedup->groups, layouts);
}

Speedup speedup_new(unsigned rounds, const GArray *baseline_layouts, const GArray *layouts) {
    Speedup speedup = {rounds, round_groups_new(rounds), g_array_new(false, false, sizeof(double)),
                       g_array_new(false, false, sizeof(double)), 0};
    join_rounds(&speedup, baseline_layouts);
    join_rounds(&speedup, layouts);
    return speedup;
}

Interval speedup_add(Speedup *speedup, const double *baseline_ns, const double *own_ns,
                     double weight) {
    if (isnan(*baseline_ns) || isnan(*own_ns))
        return no_speed;
    g_autofree double *log_speeds = g_new(double, speedup->rounds);
    for (unsigned round = 0; round < speedup->rounds; round++)
        log_speeds[round] = log(fmax(1, baseline_ns[round]) / fmax(1, own_ns[round]));
    g_array_append_vals(speedup->log_speeds, log_speeds, speedup->rounds);
    g_array_append_val(speedup->weights, weight);
    speedup->weight += weight;
    return interval_exp(round_groups_estimate(speedup->groups, log_speeds, &(double){1}, 1));
}

Interval speedup_mean(const Speedup *speedup) {
    unsigned count = speedup->weights->len;
    if (count == 0)
        return no_speed;
    g_autofree double *shares = g_new(double, count);
    for (unsigned i = 0; i < count; i++)
        shares[i] = g_array_index(speedup->weights, double, i) / speedup->weight;
    return interval_exp(round_groups_estimate(
        speedup->groups, &g_array_index(speedup->log_speeds, double, 0), shares, count));
}
