#include "runner/results/ratios.h"

#include "runner/results/layouts.h"

#include <math.h>

json_t *interval_to_json(Interval interval) {
    return json_pack("{so so so}", "value", value_number(interval.value), "low",
                     value_number(interval.low), "high", value_number(interval.high));
}

json_t *ratio_to_json(Interval ratio) {
    const char *verdict = isnan(ratio.low) ? "too few trials"
                          : ratio.high < 1 ? "faster"
                          : ratio.low > 1  ? "slower"
                                           : "no clear difference";
    json_t *object = interval_to_json(ratio);
    json_object_set_new(object, "verdict", json_string(verdict));
    return object;
}

const char *pairing_gap(const Pairing *pairing, size_t case_index) {
    const StoredRun *run = pairing->run;
    Gap own = metric_gap(pairing->metric, stored_run_cell(run, case_index, pairing->engine));
    Gap base = metric_gap(pairing->metric, stored_run_cell(run, case_index, pairing->baseline));
    return own ? gap_reason(own, false) : gap_reason(base, true);
}

Interval pairing_estimate(const Pairing *pairing, const Term *terms, size_t count) {
    const StoredRun *run = pairing->run;
    size_t rounds = metric_is_timed(pairing->metric) ? run->rounds : 1;
    g_autoptr(RoundGroups) groups = round_groups_new(rounds);
    g_autofree double *ratios = g_new(double, count *rounds);
    g_autofree double *weights = g_new(double, count);
    double total_weight = 0;
    for (size_t i = 0; i < count; i++)
        total_weight += terms[i].weight;
    for (size_t i = 0; i < count; i++) {
        const StoredCell *cell = stored_run_cell(run, terms[i].case_index, pairing->engine);
        const StoredCell *base = stored_run_cell(run, terms[i].case_index, pairing->baseline);
        round_groups_join(groups, cell);
        round_groups_join(groups, base);
        for (size_t round = 0; round < rounds; round++)
            ratios[i * rounds + round] = metric_logarithm(pairing->metric, cell, round) -
                                         metric_logarithm(pairing->metric, base, round);
        weights[i] = terms[i].weight / total_weight;
    }
    return round_groups_estimate(groups, ratios, weights, count);
}

json_t *pairing_ratio(const Pairing *pairing, Interval estimate) {
    json_t *ratio = ratio_to_json(interval_exp(estimate));
    if (!metric_is_timed(pairing->metric))
        json_object_set_new(ratio, "verdict", json_null());
    else if (pairing->engine == pairing->baseline)
        json_object_set_new(ratio, "verdict", json_string("baseline"));
    return ratio;
}

json_t *ratios_time_of_cell(const StoredCell *cell) {
    if (!cell->log_times)
        return json_null();
    g_autoptr(GArray) times = layouts_log_times(cell);
    return interval_to_json(
        interval_exp(statistics_trimmed_mean(&g_array_index(times, double, 0), times->len)));
}

static json_t *ratio_of_case(const Pairing *pairing, size_t case_index) {
    return pairing_ratio(pairing, pairing_estimate(pairing, &(Term){case_index, 1}, 1));
}

json_t *ratios_of_cell(const StoredRun *run, size_t case_index, size_t engine, size_t baseline) {
    Pairing pairing = {run, METRIC_TIME, engine, baseline};
    return pairing_gap(&pairing, case_index) ? json_null() : ratio_of_case(&pairing, case_index);
}

json_t *ratios_by_metric(const StoredRun *run, size_t case_index, size_t engine, size_t baseline) {
    json_t *ratios = json_object();
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        Pairing pairing = {run, metric, engine, baseline};
        const char *gap = pairing_gap(&pairing, case_index);
        json_object_set_new(ratios, metric_key(metric),
                            gap ? json_string(gap) : ratio_of_case(&pairing, case_index));
    }
    return ratios;
}

json_t *ratios_noise_floor(const StoredRun *run) {
    g_autoptr(json_t) cases = json_array();
    double squares = 0;
    double worst = 0;
    for (size_t i = 0; i < run->case_count; i++) {
        json_t *ratio = ratios_of_cell(run, i, run->engine_count, 0);
        if (json_is_null(ratio))
            continue;
        double distance = fabs(log(field_number(ratio, "value")));
        squares += distance * distance;
        worst = fmax(worst, distance);
        json_t *entry = stored_run_case_key(run, i);
        json_object_set_new(entry, "ratio", ratio);
        json_array_append_new(cases, entry);
    }
    size_t count = json_array_size(cases);
    if (!count)
        return json_null();
    return json_pack("{ss sf sf sO}", "engine", stored_run_engine_name(run, 0), "typical",
                     expm1(sqrt(squares / (double)count)), "worst", expm1(worst), "cases", cases);
}
