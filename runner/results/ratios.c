#include "runner/results/ratios.h"

#include <math.h>

const char *verdict_name(Verdict verdict) {
    static const char *const names[] = {
        [VERDICT_BASELINE] = "baseline",
        [VERDICT_INCOMPLETE] = "incomplete",
        [VERDICT_FASTER] = "faster",
        [VERDICT_SLOWER] = "slower",
        [VERDICT_UNCLEAR] = "no clear difference",
        [VERDICT_TOO_FEW_TRIALS] = "too few trials",
        [VERDICT_LOWER] = "lower",
        [VERDICT_HIGHER] = "higher",
        [VERDICT_SAME] = "same",
    };
    return verdict == VERDICT_NONE ? NULL : names[verdict];
}

Ratio ratio_missing(const char *gap) {
    return (Ratio){{NAN, NAN, NAN}, VERDICT_NONE, .gap = gap};
}

Ratio ratio_of_times(Interval logarithm) {
    Interval ratio = interval_exp(logarithm);
    return (Ratio){ratio, .verdict = isnan(ratio.low) ? VERDICT_TOO_FEW_TRIALS
                                     : ratio.high < 1 ? VERDICT_FASTER
                                     : ratio.low > 1  ? VERDICT_SLOWER
                                                      : VERDICT_UNCLEAR};
}

const char *pairing_gap(Pairing pairing, const StoredCase *which) {
    const Gap *own = metric_gap(pairing.metric, cell_of(which, pairing.engine));
    const Gap *base = metric_gap(pairing.metric, cell_of(which, pairing.baseline));
    return own ? own->reason : base ? base->baseline_reason : NULL;
}

// The two engines ran a case in the same rounds, under the same disturbances, so the ratio is taken
// within each round. The rounds that share a layout, in any of the cells, then count as one.
Interval pairing_estimate(Pairing pairing, const WeightedCase *terms, size_t count) {
    size_t rounds = metric_table[pairing.metric].is_timed ? pairing.run->rounds : 1;
    g_autoptr(RoundGroups) groups = round_groups_new(rounds);
    g_autofree double *ratios = g_new(double, count *rounds);
    g_autofree double *weights = g_new(double, count);
    double total_weight = 0;
    for (size_t i = 0; i < count; i++)
        total_weight += terms[i].weight;
    for (size_t i = 0; i < count; i++) {
        const StoredCell *cell = cell_of(terms[i].which, pairing.engine);
        const StoredCell *base = cell_of(terms[i].which, pairing.baseline);
        if (rounds > 1) {
            cell_join_rounds(cell, groups);
            cell_join_rounds(base, groups);
        }
        for (size_t round = 0; round < rounds; round++)
            ratios[i * rounds + round] = metric_logarithm(pairing.metric, cell, round) -
                                         metric_logarithm(pairing.metric, base, round);
        weights[i] = terms[i].weight / total_weight;
    }
    return round_groups_estimate(groups, ratios, weights, count);
}

Ratio pairing_ratio(Pairing pairing, Interval estimate) {
    Ratio ratio = ratio_of_times(estimate);
    if (!metric_table[pairing.metric].is_timed)
        ratio.verdict = VERDICT_NONE;
    else if (pairing.engine == pairing.baseline)
        ratio.verdict = VERDICT_BASELINE;
    return ratio;
}

Ratio ratio_of_cell(const StoredRun *run, Metric metric, const StoredCell *cell,
                    const StoredEngine *baseline) {
    Pairing pairing = {run, metric, cell->engine, baseline};
    const char *gap = pairing_gap(pairing, cell->which);
    return gap ? ratio_missing(gap)
               : pairing_ratio(pairing,
                               pairing_estimate(pairing, &(WeightedCase){cell->which, 1}, 1));
}

Ratio ratio_of_control(const StoredRun *run, const StoredCase *which) {
    const StoredCell *first = which->cells->pdata[0];
    return ratio_of_cell(run, METRIC_TIME, cell_of(which, &run->control), first->engine);
}

// The typical distance is the root mean square of the cases' log ratios.
NoiseFloor noise_floor_of(const StoredRun *run) {
    double squares = 0;
    double worst = 0;
    unsigned count = 0;
    EACH (StoredCase, which, run->cases) {
        double distance = fabs(log(ratio_of_control(run, which).interval.value));
        if (isnan(distance))
            continue;
        squares += distance * distance;
        worst = fmax(worst, distance);
        count++;
    }
    return count
               ? (NoiseFloor){run->control.record.name, expm1(sqrt(squares / count)), expm1(worst)}
               : (NoiseFloor){0};
}

void cell_join_rounds(const StoredCell *cell, RoundGroups *groups) {
    g_autofree unsigned *layouts = g_new(unsigned, groups->rounds);
    for (size_t round = 0; round < groups->rounds; round++)
        layouts[round] = ((const TrialRecord *)cell->trials->pdata[round])->layout;
    round_groups_join_layouts(groups, layouts);
}

Interval cell_log_time(const StoredCell *cell) {
    g_autoptr(RoundGroups) groups = round_groups_new(cell->trials->len);
    cell_join_rounds(cell, groups);
    return round_groups_estimate(groups, cell->log_times, &(double){1}, 1);
}
