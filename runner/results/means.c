#include "runner/results/means.h"

#include <math.h>

static const char *workload_of(const StoredRun *run, size_t case_index) {
    return field_text(json_array_get(run->cases, case_index), "workload");
}

// A workload's cases stand together. This gives the first case of the next workload.
static size_t workload_end(const StoredRun *run, size_t case_index) {
    const char *workload = workload_of(run, case_index);
    while (g_strcmp0(workload_of(run, case_index), workload) == 0)
        case_index++;
    return case_index;
}

bool means_case_is_finished(const StoredRun *run, size_t case_index) {
    for (size_t engine = 0; engine < run->engine_count; engine++)
        if (stored_run_cell(run, case_index, engine)->log_times)
            return true;
    return false;
}

// The cases that have a ratio. Each workload's weights add up to 1.
static GArray *list_terms(const Pairing *pairing) {
    GArray *terms = g_array_new(FALSE, FALSE, sizeof(Term));
    for (size_t next = 0; next < pairing->run->case_count;) {
        unsigned first = terms->len;
        for (size_t end = workload_end(pairing->run, next); next < end; next++)
            if (!pairing_gap(pairing, next))
                g_array_append_vals(terms, &(Term){.case_index = next}, 1);
        for (unsigned i = first; i < terms->len; i++)
            g_array_index(terms, Term, i).weight = 1.0 / (terms->len - first);
    }
    return terms;
}

// A mean that lacks a case which some engine finished would flatter whichever engine failed it.
static bool is_partial(const Pairing *pairing) {
    for (size_t i = 0; i < pairing->run->case_count; i++)
        if (pairing_gap(pairing, i) && means_case_is_finished(pairing->run, i))
            return true;
    return false;
}

static json_t *mean_ratio(const Pairing *pairing, const GArray *terms, bool partial) {
    json_t *ratio = pairing_ratio(
        pairing, pairing_estimate(pairing, &g_array_index(terms, Term, 0), terms->len));
    if (partial && metric_is_timed(pairing->metric) && pairing->engine != pairing->baseline)
        json_object_set_new(ratio, "verdict", json_string("incomplete"));
    return ratio;
}

// How the workloads differ among themselves.
static json_t *describe_spread(const Pairing *pairing, const GArray *terms) {
    bool is_timed = metric_is_timed(pairing->metric);
    g_autofree double *workloads = g_new(double, terms->len);
    size_t count = 0;
    int wins = 0;
    int losses = 0;
    bool can_tell = true;
    double least = INFINITY;
    double most = -INFINITY;
    for (unsigned next = 0; next < terms->len;) {
        const Term *first = &g_array_index(terms, Term, next);
        size_t end = workload_end(pairing->run, first->case_index);
        size_t cases = 0;
        for (; next < terms->len && first[cases].case_index < end; next++)
            cases++;
        Interval mean = pairing_estimate(pairing, first, cases);
        workloads[count++] = mean.value;
        wins += (is_timed ? mean.high : mean.value) < 0;
        losses += (is_timed ? mean.low : mean.value) > 0;
        can_tell &= !is_timed || !isnan(mean.low);
        least = fmin(least, mean.value);
        most = fmax(most, mean.value);
    }
    Interval across = interval_exp(statistics_mean(workloads, count));
    return json_pack("{si so so sf sf s{so so}}", "workloads", (int)count, "wins",
                     can_tell ? json_integer(wins) : json_null(), "losses",
                     can_tell ? json_integer(losses) : json_null(), "min", exp(least), "max",
                     exp(most), "across", "low", value_number(across.low), "high",
                     value_number(across.high));
}

static void add_gap(json_t *gaps, const Pairing *pairing, size_t case_index, size_t engine) {
    Gap gap = metric_gap(pairing->metric, stored_run_cell(pairing->run, case_index, engine));
    if (!gap)
        return;
    json_t *entry = stored_run_case_key(pairing->run, case_index);
    json_object_set_new(entry, "engine", value_text(stored_run_engine_name(pairing->run, engine)));
    json_object_set_new(entry, "reason", json_string(gap_reason(gap, false)));
    json_array_append_new(gaps, entry);
}

static json_t *list_gaps(const Pairing *pairing) {
    json_t *gaps = json_array();
    for (size_t i = 0; i < pairing->run->case_count; i++) {
        add_gap(gaps, pairing, i, pairing->engine);
        if (pairing->baseline != pairing->engine)
            add_gap(gaps, pairing, i, pairing->baseline);
    }
    return gaps;
}

// "2 of 3" counts workloads, and serves only while each of them is either whole or absent.
static json_t *describe_coverage(const StoredRun *run, const GArray *terms, size_t workloads) {
    size_t all_workloads = 0;
    size_t whole_workloads = 0;
    for (size_t first = 0, next = 0; first < run->case_count; all_workloads++) {
        size_t end = workload_end(run, first);
        size_t cases = 0;
        for (; next < terms->len && g_array_index(terms, Term, next).case_index < end; next++)
            cases++;
        whole_workloads += cases == end - first;
        first = end;
    }
    g_autoptr(json_t) parts = json_array();
    if (whole_workloads < workloads)
        json_array_append_new(parts, value_format("%u of %zu cases", terms->len, run->case_count));
    else if (workloads < all_workloads)
        json_array_append_new(parts, value_format("%zu of %zu", workloads, all_workloads));
    size_t shards = field_integer(run->row, "shards");
    if (json_array_size(run->hosts) < shards)
        json_array_append_new(
            parts, value_format("%zu of %zu shards", json_array_size(run->hosts), shards));
    g_autofree char *text = values_join(parts, ", ");
    return value_text(*text ? text : NULL);
}

json_t *means_of(const Pairing *pairing) {
    g_autoptr(GArray) terms = list_terms(pairing);
    if (!terms->len)
        return json_null();
    bool partial = is_partial(pairing);
    json_t *mean = mean_ratio(pairing, terms, partial);
    json_object_update_new(mean, describe_spread(pairing, terms));
    json_t *coverage = describe_coverage(pairing->run, terms, field_integer(mean, "workloads"));
    json_object_update_new(mean,
                           json_pack("{si so sb so}", "cases", terms->len, "coverage", coverage,
                                     "partial", partial, "gaps", list_gaps(pairing)));
    return mean;
}

json_t *means_within(const Pairing *pairing, const Pairing *scope) {
    g_autoptr(GArray) terms = list_terms(scope);
    return terms->len ? mean_ratio(pairing, terms, is_partial(scope)) : json_null();
}

// The engine's own reason if it never has the metric, else the baseline's.
static const char *why_missing(const Pairing *pairing) {
    const size_t suspects[] = {pairing->engine, pairing->baseline};
    for (size_t side = 0; side < G_N_ELEMENTS(suspects); side++) {
        Gap gap = GAP_NOT_RUN;
        for (size_t i = 0; gap && i < pairing->run->case_count; i++) {
            Gap found =
                metric_gap(pairing->metric, stored_run_cell(pairing->run, i, suspects[side]));
            gap = found ? MAX(gap, found) : GAP_NONE;
        }
        if (gap)
            return gap_reason(gap, side == 1);
    }
    return "no case in common";
}

json_t *means_summary(const StoredRun *run, size_t baseline) {
    json_t *summary = json_array();
    for (size_t engine = 0; engine < run->engine_count; engine++) {
        json_t *means = json_pack("{ss}", "engine", stored_run_engine_name(run, engine));
        json_t *missing = json_object();
        for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
            Pairing pairing = {run, metric, engine, baseline};
            json_t *mean = means_of(&pairing);
            if (json_is_null(mean))
                json_object_set_new(missing, metric_key(metric),
                                    json_string(why_missing(&pairing)));
            json_object_set_new(means, metric_key(metric), mean);
        }
        json_object_set_new(means, "missing", missing);
        json_array_append_new(summary, means);
    }
    return summary;
}
